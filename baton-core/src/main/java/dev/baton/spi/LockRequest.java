package dev.baton.spi;

/**
 * One caller's request for one name.
 *
 * @param permits the semaphore's size; 0 unless the mode is {@link LockMode#COUNTED}
 * @param maxWaitNanos 0 for a single attempt; otherwise the engine may wait until {@link Attempt#giveUp}, which comes
 *     no later than this
 * @param label the method or thread that asks
 */
public record LockRequest(String name, LockMode mode, int permits, long maxWaitNanos, String label) {}
