package dev.baton.spi;

import dev.baton.Lease;
import dev.baton.internal.lease.ThreadScopes;
import java.util.List;
import java.util.SortedMap;

/** A lease bound to the thread of a scoped call. Use it on that thread only. */
public interface LockScope extends AutoCloseable {

    /** Returns this thread's open scopes, outermost first. One that re-enters repeats an outer scope's lease. */
    static List<LockScope> active() {
        return ThreadScopes.active();
    }

    Lease lease();

    /** Returns the token of each name that the lease holds exclusively. */
    SortedMap<String, Long> exclusiveTokens();

    /**
     * Unbinds the lease and releases what no other scope on this thread uses. Closing again does nothing.
     *
     * @throws dev.baton.LockLostException if something that it releases was lost
     */
    @Override
    void close();
}
