package dev.baton.bench;

import java.util.LinkedHashMap;
import java.util.Map;

/** The figures of one measurement, in column order. */
public record Sample(Map<Metric, Double> figures) {

    public static Sample of(Metric metric, double value) {
        return new Sample(Map.of(metric, value));
    }

    public Sample with(Metric metric, double value) {
        Map<Metric, Double> more = new LinkedHashMap<>(figures);
        more.put(metric, value);
        return new Sample(more);
    }

    /** Returns NaN for a metric that was not measured. */
    public double get(Metric metric) {
        return figures.getOrDefault(metric, Double.NaN);
    }
}
