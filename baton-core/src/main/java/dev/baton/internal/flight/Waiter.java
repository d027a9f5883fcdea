package dev.baton.internal.flight;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.Lease;
import dev.baton.LockInterruptedException;
import dev.baton.NamedLock;
import dev.baton.internal.Waits;
import dev.baton.internal.lease.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * How one caller waits. A {@link Call} is written once, as a chain of futures. The blocking waiter returns only
 * completed ones, so the whole chain runs on the caller's thread; the asynchronous one resumes on the callback executor.
 */
interface Waiter {

    CompletableFuture<Lease> acquire(NamedLock lock, Duration maxWait);

    /** Fails with {@link TimeoutException} if the time runs out, and early if the caller gives up. */
    <T extends @Nullable Object> CompletableFuture<T> await(CompletableFuture<T> step, long nanos);

    /** Like {@link #await}, for a step that others depend on: the caller's giving up does not end it. */
    <T extends @Nullable Object> CompletableFuture<T> finish(CompletableFuture<T> step, long nanos);

    /** Runs the caller's own code: on its thread if it blocks, and otherwise on the callback executor. */
    Executor executor();

    /** Returns the value of a chain that has ended, or throws its failure as it is. */
    @SuppressWarnings("unchecked") // A loader's checked exception passes through.
    static <T extends @Nullable Object, E extends Throwable> T result(CompletableFuture<T> ended) throws E {
        try {
            return ended.join();
        } catch (CompletionException e) {
            throw (E) Waits.unwrapped(e);
        }
    }

    record Blocking(String lockName) implements Waiter {

        @Override
        public CompletableFuture<Lease> acquire(NamedLock lock, Duration maxWait) {
            try {
                return CompletableFuture.completedFuture(lock.acquire(maxWait));
            } catch (RuntimeException e) {
                return CompletableFuture.failedFuture(e);
            }
        }

        @Override
        public <T extends @Nullable Object> CompletableFuture<T> await(CompletableFuture<T> step, long nanos) {
            try {
                return Waits.completes(step, nanos) ? step : CompletableFuture.failedFuture(new TimeoutException());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return CompletableFuture.failedFuture(new LockInterruptedException(lockName));
            }
        }

        @Override
        public <T extends @Nullable Object> CompletableFuture<T> finish(CompletableFuture<T> step, long nanos) {
            return Waits.completesUninterruptibly(step, nanos)
                    ? step
                    : CompletableFuture.failedFuture(new TimeoutException());
        }

        @Override
        public Executor executor() {
            return Runnable::run;
        }
    }

    final class Async implements Waiter {

        private final Threads threads;
        private volatile boolean givenUp;
        /** The callback thread that is at work for this caller, if any. */
        private volatile @Nullable Thread resumedOn;

        private volatile @Nullable CompletableFuture<?> waiting;

        Async(Threads threads) {
            this.threads = threads;
        }

        /** Returns the future that the user sees. Completing it from outside ends the wait. */
        <T extends @Nullable Object> CompletableFuture<T> deliver(CompletableFuture<T> chain) {
            CompletableFuture<T> result = onCallbackThread(chain);
            var unused = result.whenComplete((value, failure) -> {
                givenUp = true;
                cancelIfGivenUp();
            });
            return result;
        }

        @Override
        public CompletableFuture<Lease> acquire(NamedLock lock, Duration maxWait) {
            return cancellable(lock.acquireAsync(maxWait));
        }

        @Override
        public <T extends @Nullable Object> CompletableFuture<T> await(CompletableFuture<T> step, long nanos) {
            return onCallbackThread(cancellable(step.copy().orTimeout(nanos, NANOSECONDS)));
        }

        @Override
        public <T extends @Nullable Object> CompletableFuture<T> finish(CompletableFuture<T> step, long nanos) {
            return onCallbackThread(step.copy().orTimeout(nanos, NANOSECONDS));
        }

        @Override
        public Executor executor() {
            return this::resume;
        }

        private <T extends @Nullable Object> CompletableFuture<T> onCallbackThread(CompletableFuture<T> step) {
            CompletableFuture<T> next = new CompletableFuture<>();
            var unused = step.whenComplete((value, failure) -> resume(() -> {
                if (failure == null) {
                    next.complete(value);
                } else {
                    next.completeExceptionally(Waits.unwrapped(failure));
                }
            }));
            return next;
        }

        /** Runs the task on a callback thread: on this one, if it already works for this caller. */
        private void resume(Runnable task) {
            if (Thread.currentThread().equals(resumedOn)) {
                task.run();
                return;
            }
            threads.callback(() -> {
                resumedOn = Thread.currentThread();
                try {
                    task.run();
                } finally {
                    resumedOn = null; // At worst this costs a later step, on another thread, one hand-off.
                }
            });
        }

        private <T extends @Nullable Object> CompletableFuture<T> cancellable(CompletableFuture<T> step) {
            waiting = step;
            cancelIfGivenUp();
            return step;
        }

        private void cancelIfGivenUp() {
            CompletableFuture<?> step = waiting;
            if (givenUp && step != null) {
                step.cancel(false);
            }
        }
    }
}
