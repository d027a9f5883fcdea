package dev.baton.spi;

/** How a name is asked for. */
public enum LockMode {
    /** Alone; the lock may pass between callers in one process ahead of other processes. */
    EXCLUSIVE,
    /** Alone, in arrival order across all processes. */
    FAIR,
    /** Together with other readers. */
    SHARED,
    /** As one of a semaphore's permits. */
    COUNTED;

    public boolean isExclusive() {
        return this == EXCLUSIVE || this == FAIR;
    }
}
