package dev.baton.bench;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Measures the contenders of one workload: warms each up, then lets them take turns, in a rotating order. */
final class Runner {

    private static final Duration WARM_UP_SLICE = Duration.ofMillis(500);
    private static final double QUIET_COMPILER = 0.05;
    // Compilation time is counted only when a method is done, so one quiet slice proves little.
    private static final int QUIET_SLICES = 3;

    /** Code that an earlier workload of the family has warmed up gets this fraction of the limit. */
    private static final int WARM_AGAIN_DIVISOR = 8;

    private final Duration duration;
    private final int repeats;
    private final Duration longestWarmUp;
    private final PrintWriter progress;
    private final Set<String> warmed = new HashSet<>();

    Runner(Duration duration, int repeats, Duration longestWarmUp, PrintWriter progress) {
        this.duration = duration;
        this.repeats = repeats;
        this.longestWarmUp = longestWarmUp;
        this.progress = progress;
    }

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
        boolean first = warmed.add(row.workload.family() + " " + row.contender.name());
        Duration limit = first ? longestWarmUp : longestWarmUp.dividedBy(WARM_AGAIN_DIVISOR);
        Duration spent = Duration.ZERO;
        int quiet = 0;
        while (quiet < QUIET_SLICES && spent.compareTo(limit) < 0) {
            long start = System.nanoTime();
            quiet = trial.measure(WARM_UP_SLICE).get(Metric.COMPILING) > QUIET_COMPILER ? 0 : quiet + 1;
            // Thousands of callers can take longer to finish than the slice lasts.
            spent = spent.plusNanos(Math.max(WARM_UP_SLICE.toNanos(), System.nanoTime() - start));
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
