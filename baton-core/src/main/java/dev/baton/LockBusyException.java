package dev.baton;

import java.time.Duration;

/** Others held the lock for the whole wait. The figures are the latest that this process saw. */
public final class LockBusyException extends LockException {

    private static final long serialVersionUID = 1L;

    private final String lockName;
    private final String holder;
    private final Duration heldFor;
    private final int waiters;

    public LockBusyException(String lockName, String holder, Duration heldFor, int waiters) {
        super(
                "Lock '" + lockName + "' is busy: held by " + holder + " for " + heldFor.toMillis() + " ms, with "
                        + waiters + " more waiting",
                null);
        this.lockName = lockName;
        this.holder = holder;
        this.heldFor = heldFor;
        this.waiters = waiters;
    }

    public String lockName() {
        return lockName;
    }

    /** Describes the holder's application, host, process, and method or thread; of several holders, the latest. */
    public String holder() {
        return holder;
    }

    public Duration heldFor() {
        return heldFor;
    }

    /** Counts the other waiters: each one in this process, and each place in Redis's queue. */
    public int waiters() {
        return waiters;
    }
}
