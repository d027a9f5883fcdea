package dev.baton.spi;

import dev.baton.Lease;
import dev.baton.NamedLock;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A framework's view of a lock. Every {@link NamedLock} that Baton returns is one. */
public interface ScopedLock extends NamedLock {

    /** Returns this lock with a label, such as a method's name, that describes its holder in place of the thread's. */
    ScopedLock labelled(String label);

    /** Like {@link #call(Duration, Body)}, with these hooks in place of the default ones. */
    <T extends @Nullable Object, E extends Throwable> T call(Duration maxWait, ScopeHooks hooks, Body<T, E> body)
            throws E;

    /**
     * Makes a lease that was acquired from this lock current on this thread, until the scope is closed. Closing that
     * scope leaves the lease open.
     */
    LockScope bind(Lease lease);

    /** Returns the executor on which the futures of {@link #acquireAsync} complete. */
    Executor executor();
}
