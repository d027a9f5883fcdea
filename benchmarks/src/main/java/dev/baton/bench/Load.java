package dev.baton.bench;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** A closed loop: each caller starts its next cycle when its last has ended, until the time is up or a cycle throws. */
public final class Load {

    /** One unit of work. */
    @FunctionalInterface
    public interface Cycle {
        /** Returns how many nanoseconds the caller waited: for a lock, until it entered; else the whole call. */
        long run(int caller) throws Exception;
    }

    /** Callers share this many histograms, since 10,000 of them would crowd the heap. */
    private static final int STRIPES = 64;

    /** With this many cycles per caller, the half-done last one is no matter. */
    private static final int AMPLE_CYCLES = 20;

    private final Duration duration;
    private final List<Histogram> stripes =
            Stream.generate(Tally::noWaits).limit(STRIPES).toList();
    private final List<Caller> callers;
    private long cpuAtStart;
    private long compilingAtStart;
    private long deadline;
    private volatile boolean failed;

    private Load(int count, Duration duration) {
        this.duration = duration;
        callers = IntStream.range(0, count).mapToObj(Caller::new).toList();
    }

    /** Returns a trial with one thread per caller. */
    public static Trial ofThreads(int threads, Cycle cycle) {
        return duration -> onThreads(threads, duration, cycle).toSample(duration);
    }

    /** Returns a trial with one virtual thread per caller. */
    public static Trial ofVirtualThreads(int threads, Cycle cycle) {
        if (!hasVirtualThreads()) {
            throw new IllegalStateException("Virtual threads need Java 21 or later: set JAVA_HOME");
        }
        // By reflection, since this is compiled for Java 17.
        return duration -> new Load(threads, duration)
                .run(
                        (ExecutorService) Executors.class
                                .getMethod("newVirtualThreadPerTaskExecutor")
                                .invoke(null),
                        cycle)
                .toSample(duration);
    }

    public static boolean hasVirtualThreads() {
        return Runtime.version().feature() >= 21;
    }

    /** Returns a trial in which each caller is a chain of futures that yield the wait in nanoseconds. */
    public static Trial ofFutures(int chains, IntFunction<CompletionStage<Long>> cycle) {
        return duration -> {
            Load load = new Load(chains, duration);
            load.start();
            load.callers.forEach(caller -> caller.chain(cycle));
            return load.tally().toSample(duration);
        };
    }

    /** Runs once, with one thread per caller. */
    public static Tally onThreads(int threads, Duration duration, Cycle cycle) {
        return new Load(threads, duration).run(Executors.newCachedThreadPool(), cycle);
    }

    private Tally run(ExecutorService threads, Cycle cycle) {
        CompletableFuture<Boolean> go = new CompletableFuture<>();
        callers.forEach(caller -> threads.execute(() -> {
            go.join();
            caller.loop(cycle);
        }));
        threads.shutdown();
        start();
        go.complete(true);
        return tally();
    }

    private void start() {
        cpuAtStart = cpuNanos();
        compilingAtStart = compileMillis();
        deadline = System.nanoTime() + duration.toNanos();
    }

    /** Waits for all callers to end. */
    private Tally tally() {
        CompletableFuture.allOf(callers.stream().map(caller -> caller.ended).toArray(CompletableFuture<?>[]::new))
                .join();
        long cpu = cpuNanos() - cpuAtStart;
        long compiling = compileMillis() - compilingAtStart;
        Histogram waits = Tally.noWaits();
        stripes.forEach(waits::add);
        return new Tally(cyclesInTime(), cpu, compiling, waits);
    }

    /**
     * Each caller has a cycle half done when the time is up, which understates a slow contender with many callers. Its
     * count runs on until nine in ten callers have ended, leaving stragglers out, and is scaled back to the duration.
     */
    private double cyclesInTime() {
        long inTime = callers.stream().mapToLong(caller -> caller.inTime).sum();
        if (inTime >= (long) AMPLE_CYCLES * callers.size()) {
            return (double) inTime;
        }
        int most = callers.size() - callers.size() / 10;
        long overtime =
                callers.stream().mapToLong(caller -> caller.overtime).sorted().toArray()[most - 1];
        return (double) (inTime + most) * duration.toNanos() / (duration.toNanos() + overtime);
    }

    private static long cpuNanos() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime();
    }

    private static long compileMillis() {
        return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    }

    private final class Caller {
        private final int number;
        private final Histogram waits;
        private final CompletableFuture<Long> ended = new CompletableFuture<>();
        private long inTime;
        private long overtime;

        Caller(int number) {
            this.number = number;
            waits = stripes.get(number % STRIPES);
        }

        void loop(Cycle cycle) {
            try {
                while (countAndGoOn(cycle.run(number))) {}
                ended.complete(inTime);
            } catch (Throwable e) {
                fail(e);
            }
        }

        void chain(IntFunction<CompletionStage<Long>> cycle) {
            var unused = cycle.apply(number)
                    .thenAccept(wait -> {
                        if (countAndGoOn(wait)) {
                            chain(cycle);
                        } else {
                            ended.complete(inTime);
                        }
                    })
                    .whenComplete((nothing, failure) -> {
                        if (failure != null) {
                            fail(failure);
                        }
                    });
        }

        private void fail(Throwable cause) {
            failed = true;
            ended.completeExceptionally(cause);
        }

        private boolean countAndGoOn(long waitNanos) {
            waits.recordValue(waitNanos);
            overtime = System.nanoTime() - deadline;
            if (failed || overtime > 0) {
                return false;
            }
            inTime++;
            return true;
        }
    }
}
