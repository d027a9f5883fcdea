package dev.baton.bench.locks;

import static dev.baton.bench.locks.LockClient.MAX_WAIT;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.bench.Contender;
import dev.baton.bench.Metric;
import dev.baton.bench.Resources;
import dev.baton.bench.Sample;
import dev.baton.bench.Suite;
import dev.baton.bench.Target;
import dev.baton.bench.Workload;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import dev.baton.test.RedisServer;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;

/** What it costs to hold many locks at once, and what names cost once they are idle. */
public final class HeldSuite {

    private static final Metric LOST = new Metric("Locks lost");
    /** A stall of this JVM of two thirds of a lease can cost any lock, so this explains a loss or rules that out. */
    private static final Metric STALL = new Metric("Longest stall, ms");

    private static final Metric HEAP = new Metric("Heap/held lock, bytes");
    private static final Metric THREADS = new Metric("Threads");
    private static final Metric CONNECTIONS = new Metric("Connections");
    private static final Metric IDLE_HEAP = new Metric("Heap/idle name, bytes");
    private static final Metric IDLE_KEYS = new Metric("Keys/1,000 idle names");

    private static final int CALLERS = 64;

    private final Duration lease;

    private HeldSuite(Duration lease) {
        this.lease = lease;
    }

    /** 100,000 locks under the default lease. */
    public static Suite standard() {
        return of(1_000, 100_000, Duration.ofSeconds(10));
    }

    /** Compares holding many locks with holding few, each for one and a half leases. */
    public static Suite of(int few, int many, Duration lease) {
        HeldSuite suite = new HeldSuite(lease);
        Contender small = suite.contender(few);
        Contender large = suite.contender(many);
        String description =
                "one client holds that many locks for 1.5 leases, releases them, then uses as many new names";
        return new Suite(
                "held",
                List.of(Workload.untimed("held", description, List.of(small, large))),
                List.of(
                        Target.of("held", LOST, large.name()).atMost(0),
                        Target.of("held", HEAP, large.name()).atMost(1000),
                        Target.of("held", THREADS, large.name())
                                .over(small.name())
                                .atMost(1),
                        Target.of("held", CONNECTIONS, large.name())
                                .over(small.name())
                                .atMost(1),
                        // Less than one reference, which leaves room for the noise of measuring.
                        Target.of("held", IDLE_HEAP, large.name()).atMost(3),
                        Target.of("held", IDLE_KEYS, large.name()).atMost(0)));
    }

    private Contender contender(int locks) {
        return new Contender("baton-" + locks, resources -> unusedDuration -> {
            try (RedisServer redis = RedisServer.start()) {
                // The first command starts the kit's own threads, which are not to be counted.
                redis.flush();
                LongAccumulator stall = watchStalls(resources);
                Set<Thread> others = Thread.getAllStackTraces().keySet();
                try (Baton baton = Baton.builder().uri(redis.uri()).lease(lease).build()) {
                    Sample held = hold(baton, redis, locks, others).with(STALL, stall.get() / 1e6);
                    return idle(held, baton, redis, locks);
                }
            }
        });
    }

    private Sample hold(Baton baton, RedisServer redis, int locks, Set<Thread> others) throws InterruptedException {
        useOnce(baton, "warm-up:", CALLERS);
        Lease[] leases = new Lease[locks];
        long heapBefore = heap();
        forEach(locks, i -> leases[i] = baton.lock("held:" + i).acquire(MAX_WAIT));
        Thread.sleep(lease.toMillis() * 3 / 2);
        Sample sample = Sample.of(HEAP, (double) (heap() - heapBefore) / locks)
                .with(THREADS, (double) threadsBesides(others))
                .with(CONNECTIONS, redis.command("CLIENT", "LIST").lines().count() - 1.0);

        // A rival asks Redis, so the holder's word is not taken for it.
        LongAdder lost = new LongAdder();
        try (Baton rival = Baton.connect(redis.uri())) {
            forEach(locks, i -> {
                var stolen = rival.lock("held:" + i).tryAcquire(Duration.ZERO);
                stolen.ifPresent(Lease::close);
                if (stolen.isPresent() || !leases[i].isHeld()) {
                    lost.increment();
                } else {
                    leases[i].close();
                }
            });
        }
        return sample.with(LOST, lost.doubleValue());
    }

    /** Measures growth over fresh names, which leaves out fixed costs such as the token counters. */
    private static Sample idle(Sample sample, Baton baton, RedisServer redis, int names) {
        long keysBefore = Long.parseLong(redis.command("DBSIZE"));
        long heapBefore = heap();
        useOnce(baton, "idle:", names);
        return sample.with(IDLE_HEAP, (double) (heap() - heapBefore) / names)
                .with(IDLE_KEYS, (Long.parseLong(redis.command("DBSIZE")) - keysBefore) * 1000.0 / names);
    }

    private static LongAccumulator watchStalls(Resources resources) {
        LongAccumulator longest = new LongAccumulator(Math::max, 0);
        AtomicLong last = new AtomicLong(System.nanoTime());
        ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
        resources.onClose(ticker::shutdownNow);
        var unused = ticker.scheduleWithFixedDelay(
                () -> {
                    long now = System.nanoTime();
                    longest.accumulate(now - last.getAndSet(now));
                },
                0,
                10,
                TimeUnit.MILLISECONDS);
        return longest;
    }

    private static void useOnce(Baton baton, String prefix, int names) {
        forEach(names, i -> baton.lock(prefix + i).acquire(MAX_WAIT).close());
    }

    private static void forEach(int count, IntConsumer action) {
        List<Outcome<Integer>> outcomes = Race.run(CALLERS, caller -> {
            for (int i = caller; i < count; i += CALLERS) {
                action.accept(i);
            }
            return caller;
        });
        outcomes.forEach(Outcome::get);
    }

    private static long threadsBesides(Set<Thread> others) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !others.contains(thread))
                .count();
    }

    private static long heap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
