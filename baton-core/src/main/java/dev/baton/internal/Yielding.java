package dev.baton.internal;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Gives way a few times before a caller sleeps. In a crowd, the reply often arrives while the others run, which saves
 * the I/O thread a wake-up per caller, its largest cost. Few callers gain nothing and sleep at once. Where other work
 * keeps the core for longer than the crowd explains, a sleeper is served sooner, so yielding rests.
 */
final class Yielding {

    private static final int YIELDS = 4;
    private static final int SMALLEST_CROWD = 8;
    private static final int LARGEST_CROWD = 1000;
    private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(3);
    private static final long NANOS_PER_CALLER = TimeUnit.MICROSECONDS.toNanos(20);
    private static final int REST_FACTOR = 10;

    private static final AtomicInteger callers = new AtomicInteger();
    private static volatile long restsUntil = System.nanoTime();

    private Yielding() {}

    static void await(Future<?> future, long nanos) throws InterruptedException, ExecutionException, TimeoutException {
        int crowd = callers.incrementAndGet();
        try {
            long spent = crowd < SMALLEST_CROWD || crowd > LARGEST_CROWD ? 0 : giveWay(future, crowd);
            future.get(nanos - spent, TimeUnit.NANOSECONDS);
        } finally {
            callers.decrementAndGet();
        }
    }

    /** Returns the nanoseconds spent. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the scheduler.
    private static long giveWay(Future<?> future, int crowd) {
        long start = System.nanoTime();
        if (start - restsUntil < 0) {
            return 0;
        }
        long slow = SLOW_NANOS + crowd * NANOS_PER_CALLER;
        long spent = 0;
        for (int i = 0; i < YIELDS && spent < slow && !future.isDone(); i++) {
            Thread.yield();
            spent = System.nanoTime() - start;
        }
        if (spent >= slow) {
            restsUntil = start + Math.min(spent * REST_FACTOR, TimeUnit.SECONDS.toNanos(1));
        }
        return spent;
    }
}
