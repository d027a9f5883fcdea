package dev.baton.bench.soak;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waiting, on {@link System#nanoTime}. An interrupt is a {@link CancellationException}. */
final class Time {

    private Time() {}

    static void sleepUntil(long time) {
        for (long left = time - System.nanoTime(); left > 0; left = time - System.nanoTime()) {
            LockSupport.parkNanos(left);
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException("Interrupted");
            }
        }
    }

    static void sleepMillis(long millis) {
        sleepUntil(System.nanoTime() + Duration.ofMillis(millis).toNanos());
    }

    /** Tells whether the condition came true in time. */
    static boolean await(Duration limit, BooleanSupplier condition) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            sleepMillis(10);
        }
        return true;
    }
}
