package dev.baton.bench.soak;

import dev.baton.bench.Labels;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one run.
 *
 * @param restMillis how long each thread rests between locks
 */
record Plan(
        Locks.Library library,
        Topology topology,
        Schedule schedule,
        int restMillis,
        @Nullable Defect defect) {

    String label() {
        return Labels.of(library) + "-" + Labels.of(topology) + (defect == null ? "" : "-" + Labels.of(defect));
    }
}
