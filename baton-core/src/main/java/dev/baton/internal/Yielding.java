package dev.baton.internal;

import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Gives way a few times before a caller sleeps. With many callers, the reply often arrives while the others run, which
 * saves the I/O thread a wake-up per caller, its largest cost. On an idle machine the yields return at once. Where
 * other work keeps the core for long, a sleeper is served sooner than a thread that gave way, so yielding rests.
 */
final class Yielding {

    private static final int YIELDS = 4;
    private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(3);
    private static final int REST_FACTOR = 10;

    private static volatile long restsUntil = System.nanoTime();

    private Yielding() {}

    /** Returns the nanoseconds spent. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the scheduler.
    static long briefly(Future<?> future) {
        long start = System.nanoTime();
        if (start - restsUntil < 0) {
            return 0;
        }
        long spent = 0;
        for (int i = 0; i < YIELDS && spent < SLOW_NANOS && !future.isDone(); i++) {
            Thread.yield();
            spent = System.nanoTime() - start;
        }
        if (spent >= SLOW_NANOS) {
            restsUntil = start + Math.min(spent * REST_FACTOR, TimeUnit.SECONDS.toNanos(1));
        }
        return spent;
    }
}
