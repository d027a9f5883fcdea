package dev.baton.spi;

import dev.baton.LockException;
import org.jspecify.annotations.Nullable;

/**
 * Hears what the locks and shared values of one Baton do, for meters and traces. Its methods run on callers' threads
 * and on Baton's own, so they must not block.
 */
public interface LockListener {

    /** Every {@link dev.baton.Baton} is one. */
    interface Host {

        /** Replaces the listener. Acquisitions under way stay with the one that heard them begin. */
        void listen(LockListener listener);
    }

    /** One acquisition: {@link #failed}, or {@link #acquired} and later {@link #closed}. An exception is logged. */
    interface Watch {

        void acquired(long waitedNanos);

        /** Takes a {@code CancellationException} if the caller cancelled its future. */
        void failed(long waitedNanos, Throwable failure);

        /** Runs on the thread of a scoped call, around its body. Returns what to run there afterwards. */
        default Runnable enterBody() {
            return () -> {};
        }

        /** Runs at most once for each of the acquisition's names. */
        void lost();

        void closed(long heldNanos, boolean lost);
    }

    /** How a request for a shared value was served. */
    enum Served {
        /** The value was there. */
        HIT,
        /** This caller ran the loader. */
        LOAD,
        /** This caller waited for another's load, in any process. */
        JOIN
    }

    /**
     * Runs on the caller's thread, before it waits; for several names, with the first. Re-entry is not heard.
     *
     * @return null to hear no more of this acquisition
     */
    @Nullable
    Watch asked(String name);

    /** Redis refused a renewal or did not answer it. The lease stands until its deadline. */
    default void renewalFailed(String name) {}

    /** A framework rolled a transaction back for this lock's sake. */
    default void commitVetoed(String name, LockException reason) {}

    default void served(String valuesName, Served how) {}
}
