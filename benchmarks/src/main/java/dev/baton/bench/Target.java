package dev.baton.bench;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bound on a contender's median, or on its ratio to a peer's: {@code Target.of("hot", RATE,
 * "baton").over("redisson").atLeast(8)}.
 */
public record Target(
        String workload,
        Metric metric,
        String contender,
        @Nullable String peer,
        boolean lowerBound,
        double bound) {

    public static Figure of(String workload, Metric metric, String contender) {
        return new Figure(workload, metric, contender, null);
    }

    /** A target that still lacks its bound. */
    public record Figure(
            String workload,
            Metric metric,
            String contender,
            @Nullable String peer) {

        public Figure over(String peer) {
            return new Figure(workload, metric, contender, peer);
        }

        public Target atLeast(double bound) {
            return new Target(workload, metric, contender, peer, true, bound);
        }

        public Target atMost(double bound) {
            return new Target(workload, metric, contender, peer, false, bound);
        }
    }

    List<String> contenders() {
        return peer == null ? List.of(contender) : List.of(contender, peer);
    }

    boolean isMetBy(double value) {
        return lowerBound ? value >= bound : value <= bound;
    }
}
