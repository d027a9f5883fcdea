package dev.baton.spring.internal.monitor;

import dev.baton.spi.LockListener;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import org.jspecify.annotations.Nullable;

/**
 * One observation for the wait and one for the hold, side by side under the caller's own.
 *
 * @param startsTraces whether a lock is observed even where its caller is not. Observations cost far more than meters,
 *     and without a tracer nothing would come of those
 */
record Spans(ObservationRegistry registry, boolean startsTraces) implements LockListener {

    static final String PREFIX = "baton.span.";

    @Override
    public @Nullable Watch asked(String name) {
        Observation parent = registry.getCurrentObservation();
        return parent != null || startsTraces ? new Traced(registry, name, parent) : null;
    }

    private static final class Traced implements Watch {

        private final ObservationRegistry registry;
        private final String name;
        private final @Nullable Observation parent;
        private volatile Observation phase;

        Traced(ObservationRegistry registry, String name, @Nullable Observation parent) {
            this.registry = registry;
            this.name = name;
            this.parent = parent;
            this.phase = start("wait");
        }

        @Override
        public void acquired(long waitedNanos) {
            stop(WaitOutcome.ACQUIRED.tag);
            phase = start("hold");
        }

        @Override
        public void failed(long waitedNanos, Throwable failure) {
            // The exception stays out: its message has the key, and busy is an answer that callers expect.
            stop(WaitOutcome.of(failure).tag);
        }

        @Override
        public Runnable enterBody() {
            return phase.openScope()::close;
        }

        @Override
        public void lost() {}

        @Override
        public void closed(long heldNanos, boolean lost) {
            stop(lost ? "lost" : "released");
        }

        private Observation start(String what) {
            return Observation.createNotStarted(PREFIX + what, registry)
                    .parentObservation(parent)
                    .contextualName(what + " " + name)
                    .lowCardinalityKeyValue("name", name)
                    .start();
        }

        private void stop(String outcome) {
            phase.lowCardinalityKeyValue("outcome", outcome).stop();
        }
    }
}
