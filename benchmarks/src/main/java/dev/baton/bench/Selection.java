package dev.baton.bench;

import static dev.baton.bench.Tool.require;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that choose what to run. */
final class Selection {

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

    /** Returns the chosen suites. Refuses a name that matches nothing. */
    List<Suite> suites(List<Suite> all) {
        requireKnown("suite", suiteNames, all.stream().map(Suite::name));
        List<Suite> suites =
                all.stream().filter(suite -> allows(suiteNames, suite.name())).toList();
        List<Workload> workloads =
                suites.stream().flatMap(suite -> suite.workloads().stream()).toList();
        // Those that must be named in full are too many to offer.
        requireKnown(
                "workload",
                workloadNames,
                workloads.stream()
                        .filter(workload -> workload.byDefault() || isChosen(workload))
                        .flatMap(Workload::selectors));
        requireKnown(
                "contender",
                contenderNames,
                workloads.stream()
                        .filter(this::isChosen)
                        .flatMap(workload -> workload.contenders().stream())
                        .map(Contender::name));
        require(suites.stream().flatMap(this::workloads).findAny().isPresent(), "No target names those contenders");
        return suites;
    }

    /** Returns the chosen workloads, each with its chosen contenders. */
    Stream<Workload> workloads(Suite suite) {
        return suite.workloads().stream()
                .filter(this::isChosen)
                .map(workload -> workload.keeping(contender -> allows(contenderNames, contender.name())
                        && (!targetsOnly || suite.judges(workload, contender))))
                .filter(workload -> !workload.contenders().isEmpty());
    }

    boolean covers(Ratio ratio) {
        return Workload.parts(ratio.workload()).anyMatch(part -> allows(workloadNames, part));
    }

    private boolean isChosen(Workload workload) {
        return workloadNames.isEmpty()
                ? workload.byDefault()
                : workload.selectors().anyMatch(selector -> allows(workloadNames, selector));
    }

    private static void requireKnown(String kind, List<String> asked, Stream<String> known) {
        List<String> names = known.distinct().toList();
        for (String name : asked) {
            require(
                    names.stream().anyMatch(name.strip()::equalsIgnoreCase),
                    "There is no " + kind + " '" + name + "' here. Choose from " + String.join(", ", names));
        }
    }

    private static boolean allows(List<String> asked, String name) {
        return asked.isEmpty() || asked.stream().map(String::strip).anyMatch(name::equalsIgnoreCase);
    }
}
