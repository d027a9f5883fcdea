package dev.baton.internal.redis;

import java.util.concurrent.TimeUnit;

/**
 * Decides whether a batch leaves for a node while others are in flight. Holding it back makes batches large and so
 * saves CPU, which is what counts when Redis is near or busy. On a distant link that has room, it doubles every wait.
 *
 * <p>The fastest round trip is the distance; what recent ones took on top of it is work and queueing. The more the
 * distance outweighs the work, the smaller a batch may be beside what is in flight.
 */
final class Window {

    private static final long LEAST_WORK = TimeUnit.MICROSECONDS.toNanos(50);

    /** A few slow round trips do not prove distance, so a link counts as busy until some dozens have been timed. */
    private static final int FIRST_WORK_FACTOR = 8;

    // Written under this object's monitor.
    private volatile int batches;
    private volatile int operations;

    /** How many operations may be in flight for each one that is to follow them. */
    private volatile double overlap;

    private long distance = Long.MAX_VALUE;
    private long work;

    /** Is true if nothing is in flight, so every operation leaves in the end. A lone one holds up nobody. */
    boolean admits(int waiting, int mostBatches) {
        return batches < mostBatches && operations <= 1 + waiting * overlap;
    }

    synchronized void sent(int size) {
        batches++;
        operations += size;
    }

    synchronized void ended(int size) {
        batches--;
        operations -= size;
    }

    synchronized void measured(long roundTripNanos) {
        if (distance == Long.MAX_VALUE) {
            work = FIRST_WORK_FACTOR * roundTripNanos;
        }
        distance = Math.min(distance, roundTripNanos);
        work += (roundTripNanos - distance - work) / 8;
        overlap = 2.0 * distance / Math.max(work, LEAST_WORK);
    }
}
