package dev.baton.bench;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Prints a suite's rows and targets as Markdown. */
record Report(Suite suite, List<Row> rows, PrintWriter out) {

    private static final MathContext THREE_DIGITS = new MathContext(3);

    void print() {
        out.println("\n## " + suite.name() + "\n");
        rows.stream()
                .map(row -> row.workload)
                .distinct()
                .forEach(workload -> out.println("- " + workload.name() + ": " + workload.description()));
        printFigures();
        printTargets();
        printRatios();
    }

    List<Ratio> ratios() {
        return rows.stream()
                .collect(Collectors.groupingBy(row -> row.workload.name(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(ofWorkload -> Ratio.of(ofWorkload).stream())
                .toList();
    }

    static String describe(Sample sample) {
        return sample.figures().keySet().stream()
                .filter(Metric::shown)
                .map(metric -> metric.label() + " " + number(sample.get(metric)))
                .collect(joining("; "));
    }

    private void printFigures() {
        List<Metric> columns = rows.stream()
                .flatMap(row -> row.samples.stream())
                .flatMap(sample -> sample.figures().keySet().stream())
                .filter(Metric::shown)
                .distinct()
                .toList();
        List<String> header = new ArrayList<>(List.of("Workload", "Contender"));
        columns.forEach(metric -> header.add(metric.label()));
        printHeader(header);
        for (Row row : rows) {
            List<String> cells = new ArrayList<>();
            cells.add(row.workload.name());
            cells.add(row.contender.name() + (row.failure != null ? " FAILED" : row.stillCompiling ? " †" : ""));
            columns.forEach(metric -> cells.add(cell(row, metric)));
            printLine(cells);
        }
        if (rows.stream().anyMatch(row -> row.stillCompiling)) {
            out.println(
                    "\n† The warm-up ended before the JIT compiler went quiet, so the figure may be unfair. Raise --warmup.");
        }
        for (Row row : rows) {
            if (row.failure != null) {
                out.println("\nFAILED " + row + ": " + row.failure.getMessage());
            }
        }
    }

    private static String cell(Row row, Metric metric) {
        double[] values = row.sorted(metric);
        String median = number(row.median(metric));
        return metric.equals(Metric.RATE) && values.length > 1 && Double.isFinite(values[0])
                ? median + " (" + number(values[0]) + " to " + number(values[values.length - 1]) + ")"
                : median;
    }

    private void printRatios() {
        if (!ratios().isEmpty()) {
            printHeader(Ratio.HEADER);
            ratios().forEach(ratio -> printLine(ratio.cells()));
        }
    }

    private void printTargets() {
        List<List<String>> verdicts = suite.targets().stream()
                .flatMap(target -> judge(target).stream())
                .toList();
        if (!verdicts.isEmpty()) {
            printHeader(List.of("Workload", "Figure", "Of", "Target", "Measured", "Result"));
            verdicts.forEach(this::printLine);
        }
    }

    /** Is empty if one of the target's contenders was not chosen for this run. */
    private Optional<List<String>> judge(Target target) {
        List<Row> judged = target.contenders().stream()
                .flatMap(name -> rows.stream()
                        .filter(row -> row.workload.name().equals(target.workload())
                                && row.contender.name().equals(name)))
                .toList();
        if (judged.size() < target.contenders().size()) {
            return Optional.empty();
        }
        List<Double> medians =
                judged.stream().map(row -> row.median(target.metric())).toList();
        String caveat = judged.stream().anyMatch(row -> row.stillCompiling) ? " †" : "";
        boolean ratio = target.peer() != null;
        double value = ratio ? medians.get(0) / medians.get(1) : medians.get(0);
        String unit = ratio ? "x" : "";
        return Optional.of(List.of(
                target.workload(),
                target.metric().label(),
                String.join(" over ", target.contenders()),
                (target.lowerBound() ? "at least " : "at most ") + number(target.bound()) + unit,
                Double.isFinite(value) ? number(value) + unit : "-",
                (Double.isFinite(value) && target.isMetBy(value) ? "met" : "**missed**") + caveat));
    }

    private void printHeader(List<String> cells) {
        out.println();
        printLine(cells);
        printLine(Collections.nCopies(cells.size(), "---"));
    }

    private void printLine(List<String> cells) {
        out.println("| " + String.join(" | ", cells) + " |");
    }

    static String number(double value) {
        if (!Double.isFinite(value)) {
            return "-";
        }
        return Math.abs(value) >= 100
                ? String.format(Locale.ROOT, "%,.0f", value)
                : BigDecimal.valueOf(value)
                        .round(THREE_DIGITS)
                        .stripTrailingZeros()
                        .toPlainString();
    }
}
