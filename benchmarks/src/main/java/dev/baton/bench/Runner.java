package dev.baton.bench;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Measures the contenders of one workload: warms each up, then lets them take turns, in a rotating order. */
record Runner(Duration duration, int repeats, Duration longestWarmUp, PrintWriter progress) {

    private static final Duration WARM_UP_SLICE = Duration.ofMillis(500);
    private static final double QUIET_COMPILER = 0.05;
    // Compilation time is counted only when a method is done, so one quiet slice proves little.
    private static final int QUIET_SLICES = 3;

    private interface Step {
        void run() throws Exception;
    }

    List<Row> run(Workload workload) {
        List<Row> rows = workload.contenders().stream()
                .map(contender -> new Row(workload, contender))
                .toList();
        try (Resources resources = new Resources()) {
            Map<Row, Trial> trials = new HashMap<>();
            for (Row row : rows) {
                attempt(row, () -> {
                    Trial trial = row.contender.setup().open(resources);
                    if (workload.timed()) {
                        warmUp(row, trial);
                    }
                    trials.put(row, trial);
                });
            }
            List<Row> order = new ArrayList<>(rows);
            for (int repeat = 0; repeat < (workload.timed() ? repeats : 1); repeat++) {
                for (Row row : order) {
                    Trial trial = trials.get(row);
                    if (trial != null && row.failure == null) {
                        attempt(row, () -> measure(row, trial));
                    }
                }
                Collections.rotate(order, -1);
            }
        }
        return rows;
    }

    /** Runs until the JIT compiler has gone quiet, so that a library with more code gets more time. */
    private void warmUp(Row row, Trial trial) throws Exception {
        Duration spent = Duration.ZERO;
        int quiet = 0;
        while (quiet < QUIET_SLICES && spent.compareTo(longestWarmUp) < 0) {
            quiet = trial.measure(WARM_UP_SLICE).get(Metric.COMPILING) > QUIET_COMPILER ? 0 : quiet + 1;
            spent = spent.plus(WARM_UP_SLICE);
        }
        row.stillCompiling = quiet < QUIET_SLICES;
        progress.println(row + ": warmed up for " + spent.toMillis() + " ms");
    }

    private void measure(Row row, Trial trial) throws Exception {
        Sample sample = trial.measure(duration);
        row.samples.add(sample);
        progress.println(row + ": " + Report.describe(sample));
    }

    private void attempt(Row row, Step step) {
        try {
            step.run();
        } catch (Exception | AssertionError e) {
            row.fail(e);
            progress.println(row + " failed:");
            e.printStackTrace(progress);
        }
    }
}
