package dev.baton.bench;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Baton's rate on one workload over that of the fastest peer that did it.
 *
 * @param unsettled whether the JIT compiler was still busy for one of the two
 */
record Ratio(String workload, double baton, String peer, double peerRate, boolean unsettled) {

    static final List<String> HEADER = List.of("Workload", "Baton/s", "Best peer", "Its rate", "Ratio");

    private static final Pattern LINE =
            Pattern.compile("\\| (\\S+) \\| ([\\d,.]+) \\| (\\S+) \\| ([\\d,.]+) \\| \\**[\\d,.]+x\\**( †)? \\|");

    /** Is empty unless Baton and at least one peer have a rate. */
    static Optional<Ratio> of(List<Row> rows) {
        return fastest(rows, Contender.Role.BATON)
                .flatMap(baton -> fastest(rows, Contender.Role.PEER)
                        .map(peer -> new Ratio(
                                baton.workload.name(),
                                baton.median(Metric.RATE),
                                peer.contender.name(),
                                peer.median(Metric.RATE),
                                baton.stillCompiling || peer.stillCompiling)));
    }

    /** Finds the lines that {@link #cells} made, in a run's output or in a page that quotes it. */
    static List<Ratio> readAll(String markdown) {
        return LINE.matcher(markdown.replace("`", ""))
                .results()
                .map(line -> new Ratio(
                        line.group(1),
                        Double.parseDouble(line.group(2).replace(",", "")),
                        line.group(3),
                        Double.parseDouble(line.group(4).replace(",", "")),
                        line.group(5) != null))
                .toList();
    }

    double value() {
        return baton / peerRate;
    }

    List<String> cells() {
        String ratio = Report.number(value()) + "x";
        return List.of(
                workload,
                Report.number(baton),
                peer,
                Report.number(peerRate),
                (value() < 1 ? "**" + ratio + "**" : ratio) + (unsettled ? " †" : ""));
    }

    private static Optional<Row> fastest(List<Row> rows, Contender.Role role) {
        return rows.stream()
                .filter(row -> row.contender.role() == role && row.median(Metric.RATE) > 0)
                .max(Comparator.comparingDouble(row -> row.median(Metric.RATE)));
    }
}
