package dev.baton;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An operator's view of the locks of every process that shares this Baton's Redis and key prefix. Each method blocks,
 * and all but {@link #health} throw {@link LockUnavailableException} if Redis refuses or does not answer.
 */
public interface LockInspector {

    /**
     * Some locks, sorted by name.
     *
     * @param cursor for {@link LockQuery#after}; null once all of Redis has been searched
     */
    record Page(List<LockState> locks, @Nullable String cursor) {}

    /**
     * Whether Redis is fit to keep locks.
     *
     * @param problem why some or all locks cannot be taken now; null if every primary accepts them
     * @param evictionPolicy the {@code maxmemory-policy}, of an evicting primary if there is one; null if Redis does
     *     not tell
     * @param mayEvict whether a primary has a memory limit and a policy that deletes held locks to keep to it
     */
    record Health(@Nullable String problem, @Nullable String evictionPolicy, boolean mayEvict) {}

    /**
     * Returns the next locks that match. It searches Redis in small steps for about 100 ms at most, so a page may be
     * short or empty and still have a cursor. Pages come in no order. A lock that is held throughout is on at least one
     * of them, unless its primary changes meanwhile.
     *
     * @throws IllegalArgumentException if the query's cursor did not come from a page
     */
    Page list(LockQuery query);

    /** Returns the lock of exactly this name, without searching; empty if nobody holds or awaits it. */
    Optional<LockState> find(String name);

    /**
     * Makes the renewal and verification of one hold fail, and logs that. Others enter only once that holder has
     * released the lock or its deadline has passed, which is within one lease, so revoking never makes two holders.
     *
     * @param token as this inspector showed it, so that a later holder is spared
     * @param operator who asks, for the log
     * @return false if no holder has this token any more
     */
    boolean revoke(String name, long token, String operator);

    /** Tries a write on every primary, and reads its memory settings. */
    Health health();
}
