package dev.baton.bench.soak;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.baton.bench.Labels;
import dev.baton.bench.soak.Checker.Finding;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The figures of all runs, as a Markdown table with a column for each. */
final class Results {

    private static final int EXAMPLES = 3;

    private final Map<String, Map<String, Long>> columns = new LinkedHashMap<>();
    private final List<String> examples = new ArrayList<>();

    void add(Plan plan, History history, List<Finding> findings) {
        List<Finding> violations =
                findings.stream().filter(finding -> finding.kind().violation).toList();
        List<Finding> allowed =
                findings.stream().filter(finding -> !finding.kind().violation).toList();
        Map<String, Long> column = new LinkedHashMap<>();
        count(column, "Acquisitions", history.holds(), Hold::work, Stream.of(Work.values()));
        column.put(
                "**Committed updates**",
                history.holds().stream().filter(Hold::wrote).count());
        count(column, "Faults", history.faults(), History.Injection::fault, Stream.of(Fault.values()));
        count(column, "Violations", violations, Finding::kind, kinds(true));
        count(column, "Not promised", allowed, Finding::kind, kinds(false));
        columns.put(plan.label(), column);
        kinds(true)
                .flatMap(kind -> violations.stream()
                        .filter(finding -> finding.kind() == kind)
                        .limit(EXAMPLES))
                .forEach(finding ->
                        examples.add(plan.label() + ", " + Labels.of(finding.kind()) + ": " + finding.evidence()));
    }

    void print(PrintWriter out) {
        out.println("\n| | " + String.join(" | ", columns.keySet()) + " |");
        out.println("|---|" + String.join("", Collections.nCopies(columns.size(), "---:|")));
        for (String row : columns.values().iterator().next().keySet()) {
            out.print("| " + row + " |");
            columns.values().forEach(column -> out.printf(Locale.ROOT, " %,d |", column.get(row)));
            out.println();
        }
        out.println();
        examples.forEach(example -> out.println("- " + example));
    }

    private static Stream<Checker.Kind> kinds(boolean violations) {
        return Stream.of(Checker.Kind.values()).filter(kind -> kind.violation == violations);
    }

    private static <T, K extends Enum<K>> void count(
            Map<String, Long> column, String total, List<T> items, Function<T, K> kindOf, Stream<K> kinds) {
        Map<K, Long> counts = items.stream().collect(groupingBy(kindOf, counting()));
        column.put("**" + total + "**", (long) items.size());
        kinds.forEach(kind -> column.put(Labels.of(kind), counts.getOrDefault(kind, 0L)));
    }
}
