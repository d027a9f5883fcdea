package dev.baton.internal;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** How blocking calls wait on the asynchronous path. */
public final class Waits {

    /** Stands for "forever" while leaving room for arithmetic on nanoseconds. */
    public static final Duration LONGEST = Duration.ofDays(100 * 365);

    private Waits() {}

    /** Validates a caller's duration and converts it. */
    public static long nanos(String parameter, Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException(parameter + " must not be negative but is " + duration);
        }
        return (duration.compareTo(LONGEST) > 0 ? LONGEST : duration).toNanos();
    }

    /** Tells whether the future completed in time, in any way. */
    public static boolean completes(CompletableFuture<?> future, long nanos) throws InterruptedException {
        if (future.isDone()) {
            return true;
        }
        try {
            Yielding.await(future, nanos);
            return true;
        } catch (ExecutionException | CancellationException | TimeoutException e) {
            return future.isDone();
        }
    }

    /** Like {@link #completes}, but keeps an interrupt for later. */
    public static boolean completesUninterruptibly(CompletableFuture<?> future, long nanos) {
        long deadline = System.nanoTime() + nanos;
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return completes(future, deadline - System.nanoTime());
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns the value, or throws the failure with this thread's stack in place of an I/O thread's. */
    public static <T> T result(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                failure.fillInStackTrace();
                throw failure;
            }
            throw e;
        }
    }

    /** Strips the wrapper that dependent stages add. */
    public static Throwable unwrapped(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
