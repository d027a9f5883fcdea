package dev.baton;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * A lock shared by every process on one Redis. Instances are immutable and thread-safe.
 *
 * <p>A wait of zero means one attempt, bounded by the command timeout. Any other wait bounds the whole call, also when
 * Redis is silent. A negative wait is an {@link IllegalArgumentException}. A call that fails leaves nothing held.
 *
 * <p>Only the scoped forms, {@link #call} and {@link #asJavaLock}, re-enter a lock that their thread holds through a
 * scoped form. The others wait like any rival, since their lease may have been handed to another thread.
 */
public interface NamedLock {

    /**
     * Waits for the lock.
     *
     * @throws LockBusyException if others held it for the whole wait
     * @throws LockUnavailableException if Redis did not answer
     * @throws LockInterruptedException if the thread was interrupted; its flag stays set
     */
    Lease acquire(Duration maxWait);

    /** Like {@link #acquire}, but is empty where that throws {@link LockBusyException}. */
    Optional<Lease> tryAcquire(Duration maxWait);

    /**
     * Like {@link #acquire}, but blocks no thread. The future completes on the {@linkplain BatonBuilder#executor
     * callback executor}. Cancelling it, or completing it from outside, withdraws the request.
     */
    CompletableFuture<Lease> acquireAsync(Duration maxWait);

    /**
     * Runs the body under the lock, on this thread, where {@link Lease#current()} returns its lease. The body's own
     * exception always wins: a lock error that follows it is added as suppressed.
     *
     * @throws LockLostException if the lease was lost before the body ended, or the lease to re-enter is lost
     *     already. A loss during a body that only re-enters is thrown by the outermost call.
     * @throws IllegalStateException if this thread holds the read lock and asks for the write lock
     * @see #acquire
     */
    <T extends @Nullable Object, E extends Throwable> T call(Duration maxWait, Body<T, E> body) throws E;

    /**
     * Returns a re-entrant view that is owned by the locking thread and has no conditions. A thread that holds the
     * write view, takes the read view and then unlocks the write view has downgraded.
     */
    Lock asJavaLock();

    /** Work that runs under a lock. */
    @FunctionalInterface
    interface Body<T extends @Nullable Object, E extends Throwable> {
        T run() throws E;
    }
}
