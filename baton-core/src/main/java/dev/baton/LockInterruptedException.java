package dev.baton;

/** The thread was interrupted while it waited. Its interrupt flag stays set. */
public final class LockInterruptedException extends LockException {

    private static final long serialVersionUID = 1L;

    public LockInterruptedException(String lockName) {
        super("Interrupted while waiting on lock '" + lockName + "'", null);
    }
}
