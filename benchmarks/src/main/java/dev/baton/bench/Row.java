package dev.baton.bench;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The results of one contender on one workload. */
final class Row {

    final Workload workload;
    final Contender contender;
    final List<Sample> samples = new ArrayList<>();
    boolean stillCompiling;

    @Nullable
    Throwable failure;

    Row(Workload workload, Contender contender) {
        this.workload = workload;
        this.contender = contender;
    }

    /** Wrong work has no speed, so this also forgets the samples. */
    void fail(Throwable cause) {
        failure = cause;
        samples.clear();
    }

    double[] sorted(Metric metric) {
        return samples.stream()
                .mapToDouble(sample -> sample.get(metric))
                .sorted()
                .toArray();
    }

    double median(Metric metric) {
        double[] values = sorted(metric);
        return values.length == 0 ? Double.NaN : (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
    }

    @Override
    public String toString() {
        return workload.name() + " / " + contender.name();
    }
}
