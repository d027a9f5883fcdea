package dev.baton.bench;

import com.sun.management.OperatingSystemMXBean;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** A closed loop: each caller starts its next cycle when its last has ended, until the time is up or a cycle throws. */
public final class Load {

    /** One unit of work. */
    @FunctionalInterface
    public interface Cycle {
        /** Returns how many nanoseconds the caller waited: for a lock, until it entered; else the whole call. */
        long run(int caller) throws Exception;
    }

    private final Duration duration;
    private final List<Caller> callers;
    private boolean started;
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

    /** Returns a trial in which each caller is a chain of futures that yield the wait in nanoseconds. */
    public static Trial ofFutures(int chains, IntFunction<CompletionStage<Long>> cycle) {
        return duration -> {
            Load load = new Load(chains, duration);
            load.start();
            load.callers.forEach(caller -> caller.chain(cycle));
            load.callers.forEach(caller -> caller.chainEnded.join());
            return load.tally().toSample(duration);
        };
    }

    /** Runs once, with one thread per caller. */
    public static Tally onThreads(int threads, Duration duration, Cycle cycle) {
        Load load = new Load(threads, duration);
        Race.run(threads, caller -> load.callers.get(caller).loop(cycle)).forEach(Outcome::get);
        return load.tally();
    }

    /** The first caller starts the clock, so that making the threads is not timed. */
    private synchronized void start() {
        if (!started) {
            started = true;
            cpuAtStart = cpuNanos();
            compilingAtStart = compileMillis();
            deadline = System.nanoTime() + duration.toNanos();
        }
    }

    private Tally tally() {
        long cpu = cpuNanos() - cpuAtStart;
        long compiling = compileMillis() - compilingAtStart;
        Histogram waits = Tally.noWaits();
        callers.forEach(caller -> waits.add(caller.waits));
        return new Tally(callers.stream().mapToLong(caller -> caller.inTime).sum(), cpu, compiling, waits);
    }

    private static long cpuNanos() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime();
    }

    private static long compileMillis() {
        return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    }

    private final class Caller {
        private final int number;
        private final Histogram waits = Tally.noWaits();
        private final CompletableFuture<Long> chainEnded = new CompletableFuture<>();
        private long inTime;

        Caller(int number) {
            this.number = number;
        }

        long loop(Cycle cycle) throws Exception {
            start();
            try {
                while (countAndGoOn(cycle.run(number))) {}
                return inTime;
            } catch (Exception e) {
                failed = true;
                throw e;
            }
        }

        void chain(IntFunction<CompletionStage<Long>> cycle) {
            var unused = cycle.apply(number)
                    .thenAccept(wait -> {
                        if (countAndGoOn(wait)) {
                            chain(cycle);
                        } else {
                            chainEnded.complete(inTime);
                        }
                    })
                    .whenComplete((nothing, failure) -> {
                        if (failure != null) {
                            failed = true;
                            chainEnded.completeExceptionally(failure);
                        }
                    });
        }

        private boolean countAndGoOn(long waitNanos) {
            waits.recordValue(waitNanos);
            if (failed || System.nanoTime() - deadline > 0) {
                return false;
            }
            inTime++;
            return true;
        }
    }
}
