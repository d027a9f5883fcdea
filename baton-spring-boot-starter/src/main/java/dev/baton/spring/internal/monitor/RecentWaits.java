package dev.baton.spring.internal.monitor;

import dev.baton.LockBusyException;
import dev.baton.spi.LockListener;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/** The last two minutes of waits in this process, for the console. A meter registry need keep no history. */
public final class RecentWaits implements LockListener {

    private static final int STEPS = 60;
    private static final long STEP_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final int MOST_NAMES = 10;

    /** The waits that ended in some period. */
    public record Waits(long count, long busy, double totalMillis, double maxMillis) {

        static final Waits NONE = new Waits(0, 0, 0, 0);

        Waits plus(Waits other) {
            return new Waits(
                    count + other.count,
                    busy + other.busy,
                    totalMillis + other.totalMillis,
                    Math.max(maxMillis, other.maxMillis));
        }
    }

    /** One name's waits over all steps, and its callers that wait now. */
    public record Contended(String name, int waiting, Waits waits) {}

    /** The steps of all names together, oldest first, and the names with the most waiting. */
    public record Activity(long stepMillis, List<Waits> steps, List<Contended> contended) {}

    private final LongSupplier nanoTime;
    private final Map<String, Ring> rings = new ConcurrentHashMap<>();

    public RecentWaits(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    @Override
    public Watch asked(String name) {
        Ring ring = rings.get(name);
        ring = ring != null ? ring : rings.computeIfAbsent(name, first -> new Ring());
        ring.waiting.increment();
        return ring;
    }

    public Activity activity() {
        long last = currentStep();
        List<Long> window =
                LongStream.rangeClosed(last - STEPS + 1, last).boxed().toList();
        List<Contended> names = new ArrayList<>();
        rings.forEach((name, ring) -> names.add(new Contended(
                name,
                Math.max(0, ring.waiting.intValue()),
                window.stream().map(ring::at).reduce(Waits.NONE, Waits::plus))));
        return new Activity(
                TimeUnit.NANOSECONDS.toMillis(STEP_NANOS),
                window.stream()
                        .map(step -> rings.values().stream()
                                .map(ring -> ring.at(step))
                                .reduce(Waits.NONE, Waits::plus))
                        .toList(),
                names.stream()
                        .filter(each -> each.waiting > 0 || each.waits.count > 0)
                        // A name on which every caller is stuck has no finished waits to show.
                        .sorted(Comparator.comparing((Contended each) -> each.waiting > 0)
                                .thenComparingDouble(each -> each.waits.totalMillis)
                                .reversed())
                        .limit(MOST_NAMES)
                        .toList());
    }

    private long currentStep() {
        return Math.floorDiv(nanoTime.getAsLong(), STEP_NANOS);
    }

    private record Step(long number, LongAdder count, LongAdder busy, LongAdder nanos, LongAccumulator maxNanos) {

        Step(long number) {
            this(number, new LongAdder(), new LongAdder(), new LongAdder(), new LongAccumulator(Math::max, 0));
        }
    }

    private final class Ring implements Watch {

        private final LongAdder waiting = new LongAdder();
        private final AtomicReferenceArray<Step> steps = new AtomicReferenceArray<>(STEPS);

        @Override
        public void acquired(long waitedNanos) {
            add(waitedNanos, false);
        }

        @Override
        public void failed(long waitedNanos, Throwable failure) {
            add(waitedNanos, failure instanceof LockBusyException);
        }

        @Override
        public void lost() {}

        @Override
        public void closed(long heldNanos, boolean lost) {}

        private void add(long nanos, boolean busy) {
            waiting.decrement();
            long now = currentStep();
            int index = Math.floorMod(now, STEPS);
            Step step = steps.get(index);
            if (step == null || step.number != now) {
                step = steps.updateAndGet(index, old -> old != null && old.number >= now ? old : new Step(now));
            }
            step.count.increment();
            step.nanos.add(nanos);
            step.maxNanos.accumulate(nanos);
            if (busy) {
                step.busy.increment();
            }
        }

        private Waits at(long number) {
            Step step = steps.get(Math.floorMod(number, STEPS));
            return step == null || step.number != number
                    ? Waits.NONE
                    : new Waits(step.count.sum(), step.busy.sum(), step.nanos.sum() / 1e6, step.maxNanos.get() / 1e6);
        }
    }
}
