package dev.baton;

import dev.baton.internal.lease.ThreadScopes;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * One acquisition of a lock, renewed in the background until it is closed or lost. It belongs to no thread: any thread
 * may use or close it.
 */
public interface Lease extends AutoCloseable {

    /**
     * Returns the lease of the innermost scoped call on this thread.
     *
     * @throws IllegalStateException if there is none
     */
    static Lease current() {
        return ThreadScopes.currentLease();
    }

    /** Returns the lock's name; for several, their sorted names joined by {@code ", "}. */
    String name();

    /**
     * Returns the fencing token, which is higher than every earlier holder's and below 2<sup>53</sup>.
     *
     * @throws IllegalStateException if the lease covers several names: use {@link #token(String)}
     */
    long token();

    /**
     * Returns the fencing token for one of this lease's names.
     *
     * @throws IllegalArgumentException if the lease does not cover that name
     */
    long token(String name);

    /** Tells, with no round trip, whether the lease is open and not known to be lost. Once false, it stays false. */
    boolean isHeld();

    /**
     * Asks Redis whether the lease still stands, and renews it.
     *
     * @throws LockLostException if it is lost or closed
     * @throws LockUnavailableException if Redis did not answer within the command timeout
     * @throws LockInterruptedException if the thread was interrupted
     */
    void verify();

    /**
     * Runs the callback once, on one of Baton's threads, if the lease is lost before it is closed; promptly if it
     * already is. Keep it short: set a flag or interrupt the worker.
     */
    void onLost(Runnable callback);

    /**
     * Turns an exclusive lease into a read lease with the same token. Waiting readers enter; no writer gets in between.
     *
     * @throws IllegalStateException if this is a semaphore's permit
     * @see #verify
     */
    void downgrade();

    /**
     * Releases the lock. Unless it passes straight to a caller who is known to wait, this waits for Redis, up to the command
     * timeout; a failure there is logged, and the lock expires by itself. Closing again does nothing.
     *
     * @throws LockLostException if the lease was lost before this call
     */
    @Override
    void close();

    /** Like {@link #close}, but does not wait. The future completes on the callback executor. */
    CompletableFuture<Void> closeAsync();

    /**
     * Like {@link #close}, but Redis keeps everyone out for {@code delay} more, even if this process exits. This gives
     * a short job a minimum hold, so that an instance whose clock is late does not run it again.
     */
    void closeAfter(Duration delay);
}
