package dev.baton.bench.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.bench.Tool;
import dev.baton.bench.soak.Checker.Finding;
import dev.baton.bench.soak.Locks.Library;
import dev.baton.test.DatabaseServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code ./soak}. */
@Command(
        name = "soak",
        description = "Takes locks in several JVMs under a seeded schedule of faults, and checks the history.",
        footer = "%nExits with 1 if Baton broke a promise or a run failed. See docs/soak.md.",
        sortOptions = false)
public final class Soak extends Tool {

    @Option(
            names = {"-t", "--topologies"},
            split = ",",
            paramLabel = "NAME",
            description = "Of single, sentinel and cluster. Default: all.")
    private List<Topology> topologies = List.of(Topology.values());

    @Option(
            names = {"-l", "--libraries"},
            split = ",",
            paramLabel = "NAME",
            description = "Of baton and redisson. Default: baton.")
    private List<Library> libraries = List.of(Library.BATON);

    @Option(
            names = {"-s", "--seconds"},
            description = "Of faults, for each library and topology. Default: 60.")
    private int seconds = 60;

    @Option(names = "--seed", description = "Fixes the schedule. Default: 1.")
    private long seed = 1;

    @Option(names = "--clients", description = "JVMs. Default: 3.")
    private int clients = 3;

    @Option(names = "--faults", split = ",", paramLabel = "NAME", description = "Only these kinds. Default: all.")
    private List<Fault> faults = List.of(Fault.values());

    @Option(names = "--rest", paramLabel = "MILLIS", description = "Between a thread's locks. Default: 0.")
    private int restMillis;

    @Option(names = "--defect", description = "Plants no-owner-check, deadline-from-reply or fence-off in Baton.")
    private @Nullable Defect defect;

    @Option(names = "--history", paramLabel = "FOLDER", description = "Default: benchmarks/target/soak.")
    private Path histories = Path.of("benchmarks/target/soak");

    @Option(names = "--recovery", description = "Instead, times the recovery from single faults, on default settings.")
    private boolean recovery;

    Soak(PrintWriter out, PrintWriter err) {
        super(out, err);
    }

    public static void main(String[] args) {
        System.exit(new Soak(console(System.out), console(System.err)).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        require(seconds >= 1 && seconds <= 1800, "--seconds must be from 1 to 1800; for more, use several seeds");
        require(clients >= 2 && clients <= 12, "--clients must be from 2 to 12");
        require(restMillis >= 0 && restMillis <= 100, "--rest must be from 0 to 100");
        require(defect == null || !libraries.contains(Library.REDISSON), "--defect applies to baton alone");
        if (recovery) {
            Recovery.print(libraries.stream().distinct().toList(), out);
            return 0;
        }
        Files.createDirectories(histories);
        Results results = new Results();
        boolean broken = false;
        try (DatabaseServer database = DatabaseServer.mariaDb()) {
            for (Plan plan : plans()) {
                Path folder = Files.createTempDirectory(histories.toAbsolutePath(), plan.label() + "-");
                err.println(plan.label() + ": " + seconds + " s, history in " + folder);
                History history = Run.perform(plan, database, folder);
                List<Finding> findings = Checker.check(history);
                results.add(plan, history, findings);
                save(results, folder);
                broken |= plan.library() == Library.BATON
                        && findings.stream().anyMatch(finding -> finding.kind().violation);
            }
        }
        print(results, out);
        return broken ? 1 : 0;
    }

    /** Keeps the figures so far, in case a later run fails or is stopped. */
    private void save(Results results, Path folder) throws IOException {
        try (PrintWriter file = new PrintWriter(folder.resolve("results.md").toFile(), UTF_8)) {
            print(results, file);
        }
    }

    private void print(Results results, PrintWriter to) {
        to.println("Seed " + seed + ", " + clients + " clients, " + seconds + " s of faults in each run.");
        results.print(to);
    }

    private List<Plan> plans() {
        return libraries.stream()
                .flatMap(library -> topologies.stream()
                        .map(topology -> new Plan(library, topology, schedule(topology), restMillis, defect)))
                .distinct()
                .toList();
    }

    private Schedule schedule(Topology topology) {
        return Schedule.of(
                seed,
                Duration.ofSeconds(seconds),
                clients,
                faults.stream().filter(topology::suffers).toList());
    }
}
