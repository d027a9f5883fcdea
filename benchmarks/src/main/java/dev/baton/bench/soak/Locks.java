package dev.baton.bench.soak;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A connected lock library, used as its documentation advises. */
interface Locks extends AutoCloseable {

    enum Library {
        BATON,
        REDISSON;

        /**
         * Connects to Redis.
         *
         * @param ports of {@link Deployment#seeds}
         * @param lease null for the library's default
         */
        Locks connect(Topology topology, List<Integer> ports, @Nullable Duration lease) {
            List<String> addresses =
                    ports.stream().map(port -> "127.0.0.1:" + port).toList();
            return this == BATON
                    ? new BatonLocks(topology, addresses, lease)
                    : new RedissonLocks(topology, addresses, lease);
        }
    }

    /** A lock that this thread has acquired. */
    interface Grant {
        String name();

        long token();

        /** Asks the library whether the lock is still held. */
        boolean isHeld();

        /** Asks the same without waiting. No answer counts as no. */
        default CompletableFuture<Boolean> isHeldAsync() {
            return CompletableFuture.completedFuture(isHeld());
        }

        /** Has the library report a loss, if it can. */
        void onLost(Runnable callback);

        /** Adds one to the lock's row, and returns what was written once that is committed. */
        long increment(Rows rows, boolean fenced);
    }

    /**
     * Runs the body if the lock can be had, and tells whether it ran. Errors that the library documents for a busy or
     * lost lock, or an unreachable Redis, end the call quietly.
     */
    boolean tryWith(String name, Duration maxWait, Consumer<Grant> body);

    /** Makes one attempt at each name, all at once, and runs the body with those that it got. */
    void tryWithEach(List<String> names, Consumer<List<Grant>> body);

    @Override
    void close();

    /** Waits for a step, and returns null if it failed in a way that the library documents. */
    static <T> @Nullable T outcome(CompletionStage<T> step, Predicate<Throwable> documented) {
        Throwable failure =
                step.handle((value, thrown) -> thrown).toCompletableFuture().join();
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        return cause != null && documented.test(cause)
                ? null
                : step.toCompletableFuture().join();
    }
}
