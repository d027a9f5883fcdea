package dev.baton;

/** A lease ended before it was closed, so another caller may have held the lock meanwhile. */
public final class LockLostException extends LockException {

    private static final long serialVersionUID = 1L;

    private final String lockName;

    public LockLostException(String lockName, String reason) {
        super("Lock '" + lockName + "' was lost: " + reason, null);
        this.lockName = lockName;
    }

    public String lockName() {
        return lockName;
    }
}
