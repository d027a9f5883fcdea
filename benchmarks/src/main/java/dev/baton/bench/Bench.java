package dev.baton.bench;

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
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command behind {@code ./bench}. */
@Command(
        name = "bench",
        description = "Runs Baton beside its peers. Tables go to standard output, progress to standard error.",
        footer =
                "%nExits with 1 if a contender other than a peer failed or broke exclusion. BENCH_JAVA_OPTS adds JVM options.",
        showDefaultValues = true,
        sortOptions = false)
public final class Bench extends Tool {

    @Mixin
    private final Selection selection = new Selection();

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

    private final List<Suite> suites;

    Bench(List<Suite> suites, PrintWriter out, PrintWriter err) {
        super(out, err);
        this.suites = suites;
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
        System.exit(new Bench(suites(), console(System.out), console(System.err)).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        require(seconds >= 0.01 && seconds <= 600, "--seconds must be from 0.01 to 600");
        require(warmup >= 0 && warmup <= 600, "--warmup must be from 0 to 600");
        require(repeats >= 1 && repeats <= 1000, "--repeats must be from 1 to 1000");
        // Found out now, and not after a long run.
        require(
                chart == null || Files.isDirectory(chart.toAbsolutePath().resolveSibling("")),
                "There is no folder for " + chart);
        List<Suite> chosen = selection.suites(suites);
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
            List<Row> rows = selection
                    .workloads(suite)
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
            List<Ratio> drawn = ratios.stream().filter(selection::covers).toList();
            require(!drawn.isEmpty(), "There is no ratio to a peer to chart");
            Files.writeString(chart, Chart.of(drawn));
        }
    }

    private void printContents(Suite suite) {
        out.println(suite.name());
        selection.workloads(suite).forEach(workload -> {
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

    private static Duration duration(double seconds) {
        return Duration.ofMillis(Math.round(seconds * 1000));
    }
}
