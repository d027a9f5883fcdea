package dev.baton.spring.internal.monitor;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.LockException;
import dev.baton.LockLostException;
import dev.baton.spi.LockListener;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/**
 * The {@code baton.*} meters. All those of a name are registered at its first use: an event then looks nothing up in
 * the registry, and an alert on a rare one sees its counter rise from zero.
 */
@SuppressWarnings("EnumOrdinal") // Indexes lists that are made from values().
final class Meters implements LockListener {

    private final MeterRegistry registry;
    private final Map<String, OfLock> locks = new ConcurrentHashMap<>();
    private final Map<String, List<Counter>> flights = new ConcurrentHashMap<>();

    Meters(MeterRegistry registry) {
        this.registry = registry;
    }

    @Override
    public Watch asked(String name) {
        OfLock lock = lock(name);
        lock.waiting.increment();
        return lock;
    }

    @Override
    public void renewalFailed(String name) {
        lock(name).renewalFailures.increment();
    }

    @Override
    public void commitVetoed(String name, LockException reason) {
        OfLock lock = lock(name);
        (reason instanceof LockLostException ? lock.vetoesAsLost : lock.vetoesAsUnverified).increment();
    }

    @Override
    public void served(String valuesName, Served how) {
        List<Counter> counters = flights.get(valuesName);
        (counters != null ? counters : flights.computeIfAbsent(valuesName, this::flight))
                .get(how.ordinal())
                .increment();
    }

    private OfLock lock(String name) {
        OfLock lock = locks.get(name);
        return lock != null ? lock : locks.computeIfAbsent(name, first -> new OfLock(Tags.of("name", first)));
    }

    private List<Counter> flight(String name) {
        return Stream.of(Served.values())
                .map(how -> counter(
                        "baton.flight.requests",
                        "Requests for a shared value, by how they were served",
                        Tags.of("name", name, "result", how.name().toLowerCase(Locale.ROOT))))
                .toList();
    }

    private Counter counter(String meter, String description, Tags tags) {
        return Counter.builder(meter).description(description).tags(tags).register(registry);
    }

    private Timer timer(String meter, String description, Tags tags) {
        return Timer.builder(meter).description(description).tags(tags).register(registry);
    }

    /** A sum is no snapshot: it may see a caller leave and miss its arrival. */
    private LongAdder gauge(String meter, String description, Tags tags) {
        LongAdder count = new LongAdder();
        Gauge.builder(meter, () -> Math.max(0, count.sum()))
                .description(description)
                .tags(tags)
                .register(registry);
        return count;
    }

    private final class OfLock implements Watch {

        private final LongAdder waiting;
        private final LongAdder open;
        private final List<Timer> waits;
        private final Timer releasedHolds;
        private final Timer lostHolds;
        private final Counter losses;
        private final Counter renewalFailures;
        private final Counter vetoesAsLost;
        private final Counter vetoesAsUnverified;

        OfLock(Tags name) {
            waiting = gauge("baton.lock.waiting", "Callers in this process that wait for a lock", name);
            open = gauge("baton.lock.held", "Leases that are open in this process", name);
            waits = Stream.of(WaitOutcome.values())
                    .map(outcome -> timer(
                            "baton.lock.wait", "Time from a request to its outcome", name.and("outcome", outcome.tag)))
                    .toList();
            releasedHolds = holds(name.and("outcome", "released"));
            lostHolds = holds(name.and("outcome", "lost"));
            losses = counter("baton.lock.lost", "Locks that ended before their lease was closed", name);
            renewalFailures = counter("baton.lock.renewal.failures", "Renewals that Redis refused or missed", name);
            vetoesAsLost = vetoes(name.and("reason", "lost"));
            vetoesAsUnverified = vetoes(name.and("reason", "unverified"));
        }

        @Override
        public void acquired(long waitedNanos) {
            open.increment();
            waited(WaitOutcome.ACQUIRED, waitedNanos);
        }

        @Override
        public void failed(long waitedNanos, Throwable failure) {
            waited(WaitOutcome.of(failure), waitedNanos);
        }

        @Override
        public void lost() {
            losses.increment();
        }

        @Override
        public void closed(long heldNanos, boolean lost) {
            open.decrement();
            (lost ? lostHolds : releasedHolds).record(heldNanos, NANOSECONDS);
        }

        private void waited(WaitOutcome outcome, long nanos) {
            waiting.decrement();
            waits.get(outcome.ordinal()).record(nanos, NANOSECONDS);
        }

        private Timer holds(Tags tags) {
            return timer("baton.lock.hold", "Time from a grant to the close of its lease", tags);
        }

        private Counter vetoes(Tags tags) {
            return counter("baton.commit.vetoes", "Transactions that were rolled back for a lock's sake", tags);
        }
    }
}
