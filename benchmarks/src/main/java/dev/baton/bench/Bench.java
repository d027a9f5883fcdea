package dev.baton.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.bench.deployments.DeploymentSuites;
import dev.baton.bench.flight.FlightMatrix;
import dev.baton.bench.flight.FlightSuite;
import dev.baton.bench.locks.HeldSuite;
import dev.baton.bench.locks.LockMatrix;
import dev.baton.bench.locks.LockSuites;
import dev.baton.bench.ops.OpsSuite;
import dev.baton.bench.spring.SpringSuite;
import dev.baton.test.RedisServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command behind {@code ./bench}. */
@Command(
        name = "bench",
        description = "Runs Baton beside its peers. Tables go to standard output, progress to standard error.",
        footer =
                "%nExits with 1 if a contender other than a peer failed or broke exclusion. BENCH_JAVA_OPTS adds JVM options.",
        showDefaultValues = true,
        sortOptions = false)
public final class Bench implements Callable<Integer> {

    @Parameters(paramLabel = "SUITE", description = "Suites to run; all if none is named.")
    private List<String> suiteNames = new ArrayList<>();

    @Option(
            names = {"-w", "--workloads"},
            split = ",",
            paramLabel = "NAME",
            description = "Only these workloads, by name or by a part between slashes.")
    private List<String> workloadNames = new ArrayList<>();

    @Option(
            names = {"-c", "--contenders"},
            split = ",",
            paramLabel = "NAME",
            description = "Only these contenders.")
    private List<String> contenderNames = new ArrayList<>();

    @Option(
            names = {"-t", "--targets-only"},
            description = "Only the contenders that a target names.")
    private boolean targetsOnly;

    @Option(
            names = {"-s", "--seconds"},
            description = "Length of one measurement.")
    private double seconds = 3;

    @Option(
            names = {"-r", "--repeats"},
            description = "Measurements per contender.")
    private int repeats = 3;

    @Option(names = "--warmup", description = "Most seconds of warm-up per contender; it ends when the JIT is quiet.")
    private double warmup = 60;

    @Option(names = "--chart", paramLabel = "SVG", description = "Draw the ratios to the best peers into this file.")
    private @Nullable Path chart;

    @Option(
            names = "--from",
            paramLabel = "MARKDOWN",
            description = "Run nothing: chart the ratios in this saved output.")
    private @Nullable Path saved;

    @Option(
            names = {"-l", "--list"},
            description = "List suites, workloads and contenders.")
    private boolean list;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private final List<Suite> suites;
    private final PrintWriter out;
    private final PrintWriter err;
    private final CommandLine commandLine;

    private Bench(List<Suite> suites, PrintWriter out, PrintWriter err) {
        this.suites = suites;
        this.out = out;
        this.err = err;
        commandLine = new CommandLine(this).setOut(out).setErr(err);
    }

    static List<Suite> suites() {
        return List.of(
                LockSuites.exclusive(),
                LockSuites.kinds(),
                LockMatrix.suite(),
                LockSuites.separateJvms(),
                HeldSuite.standard(),
                OpsSuite.standard(),
                DeploymentSuites.cluster(),
                DeploymentSuites.acknowledgement(),
                SpringSuite.standard(),
                FlightSuite.standard(),
                FlightMatrix.suite());
    }

    public static void main(String[] args) {
        System.exit(run(
                suites(), new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), args));
    }

    /** Returns the exit status. */
    static int run(List<Suite> suites, PrintWriter out, PrintWriter err, String... args) {
        return new Bench(suites, out, err).commandLine.execute(args);
    }

    @Override
    public Integer call() throws IOException {
        List<Suite> chosen = suites.stream()
                .filter(suite -> chosen(suiteNames, suite.name()))
                .toList();
        validate(chosen);
        if (list) {
            chosen.forEach(this::printContents);
            return 0;
        }
        if (saved != null) {
            require(chart != null, "--from needs --chart");
            require(Files.isRegularFile(saved), "There is no file " + saved);
            drawChart(Ratio.readAll(Files.readString(saved)));
            return 0;
        }
        printConditions();
        Runner runner = new Runner(duration(seconds), repeats, duration(warmup), err);
        boolean failed = false;
        List<Ratio> ratios = new ArrayList<>();
        for (Suite suite : chosen) {
            List<Row> rows = workloads(suite)
                    .flatMap(workload -> runner.run(workload).stream())
                    .toList();
            if (!rows.isEmpty()) {
                Report report = new Report(suite, rows, out);
                report.print();
                ratios.addAll(report.ratios());
            }
            failed |= rows.stream().anyMatch(row -> row.failure != null && row.contender.role() != Contender.Role.PEER);
        }
        drawChart(ratios);
        return failed ? 1 : 0;
    }

    private void drawChart(List<Ratio> ratios) throws IOException {
        if (chart != null) {
            List<Ratio> drawn = ratios.stream()
                    .filter(ratio -> workloadNames.isEmpty()
                            || Workload.parts(ratio.workload()).anyMatch(this::isAsked))
                    .toList();
            require(!drawn.isEmpty(), "There is no ratio to a peer to chart");
            Files.writeString(chart, Chart.of(drawn));
        }
    }

    private boolean isChosen(Workload workload) {
        return workloadNames.isEmpty()
                ? workload.byDefault()
                : workload.selectors().anyMatch(this::isAsked);
    }

    private boolean isAsked(String selector) {
        return chosen(workloadNames, selector);
    }

    /** Returns the chosen workloads, each with its chosen contenders. */
    private Stream<Workload> workloads(Suite suite) {
        return suite.workloads().stream()
                .filter(this::isChosen)
                .map(workload -> workload.keeping(contender -> chosen(contenderNames, contender.name())
                        && (!targetsOnly || suite.judges(workload, contender))))
                .filter(workload -> !workload.contenders().isEmpty());
    }

    private void validate(List<Suite> chosen) {
        require(seconds >= 0.01 && seconds <= 600, "--seconds must be from 0.01 to 600");
        require(warmup >= 0 && warmup <= 600, "--warmup must be from 0 to 600");
        require(repeats >= 1 && repeats <= 1000, "--repeats must be from 1 to 1000");
        requireKnown("suite", suiteNames, suites.stream().map(Suite::name));
        List<Workload> all =
                chosen.stream().flatMap(suite -> suite.workloads().stream()).toList();
        // Those that must be named in full are too many to offer.
        requireKnown(
                "workload",
                workloadNames,
                all.stream()
                        .filter(workload -> workload.byDefault() || isChosen(workload))
                        .flatMap(Workload::selectors));
        requireKnown(
                "contender",
                contenderNames,
                all.stream()
                        .filter(this::isChosen)
                        .flatMap(workload -> workload.contenders().stream())
                        .map(Contender::name));
        require(chosen.stream().flatMap(this::workloads).findAny().isPresent(), "No target names those contenders");
    }

    private void requireKnown(String kind, List<String> asked, Stream<String> known) {
        List<String> names = known.distinct().toList();
        for (String name : asked) {
            require(
                    names.stream().anyMatch(name.strip()::equalsIgnoreCase),
                    "There is no " + kind + " '" + name + "' here. Choose from " + String.join(", ", names));
        }
    }

    private void require(boolean condition, String problem) {
        if (!condition) {
            throw new ParameterException(commandLine, problem);
        }
    }

    private void printContents(Suite suite) {
        out.println(suite.name());
        workloads(suite).forEach(workload -> {
            out.println("  " + workload.name() + ": " + workload.description());
            out.println("    "
                    + String.join(
                            ", ",
                            workload.contenders().stream().map(Contender::name).toList()));
        });
    }

    private void printConditions() {
        try (RedisServer redis = RedisServer.start()) {
            List<String> server = redis.command("INFO", "server")
                    .lines()
                    .filter(line -> line.matches("(redis|valkey)_version:.*"))
                    .toList();
            out.println("Java " + Runtime.version() + ", " + System.getProperty("os.name") + " "
                    + System.getProperty("os.arch") + ", "
                    + Runtime.getRuntime().availableProcessors() + " cores, "
                    + server.get(server.size() - 1).replace("_version:", " ") + " on loopback. Medians of " + repeats
                    + " x " + seconds + " s."
                    + (Load.hasVirtualThreads()
                            ? ""
                            : " Workloads on virtual threads need Java 21, and are left out."));
        }
    }

    private static boolean chosen(List<String> asked, String name) {
        return asked.isEmpty() || asked.stream().map(String::strip).anyMatch(name::equalsIgnoreCase);
    }

    private static Duration duration(double seconds) {
        return Duration.ofMillis(Math.round(seconds * 1000));
    }
}
