package dev.baton.internal.engine;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The protocol's intervals, in nanoseconds, all derived from the lease. */
final class Timing {

    private static final long LONGEST_WAITER_LIFE = TimeUnit.SECONDS.toNanos(2);
    private static final long FASTEST_POLL = TimeUnit.MILLISECONDS.toNanos(2);

    final long lease;

    /** How long Redis keeps a waiter, or a grant pushed to it, after its last heartbeat. */
    final long waiterLife;

    final long heartbeat;
    final long renewal;

    /** How often deadlines and due renewals are looked at. */
    final long tick;

    private final long origin = System.nanoTime();

    Timing(Duration lease) {
        this.lease = TimeUnit.MILLISECONDS.toNanos(lease.toMillis());
        this.waiterLife = Math.min(this.lease, LONGEST_WAITER_LIFE);
        this.heartbeat = waiterLife / 4;
        this.renewal = this.lease / 3;
        this.tick = waiterLife / 20;
    }

    /**
     * Returns when a holder stops trusting a grant. Redis counted {@code life} from some moment after {@code sentAt}.
     * The margin allows 1% of clock drift, and two ticks in which to tell the holder before a rival can enter.
     */
    long deadline(long sentAt, long life) {
        return sentAt + life - life / 100 - 2 * tick;
    }

    /** Tells whether a grant has enough time left to be renewed before it runs out. */
    boolean isUsable(long deadline, long now) {
        return deadline - now > waiterLife / 3;
    }

    /** Returns how long a waiter that gets no pushes leaves between polls. */
    long pollDelay(long waited) {
        return Math.max(FASTEST_POLL, Math.min(waited / 8, tick));
    }

    /** Turns a moment into the number that Redis echoes with a pushed grant, rounding to earlier. */
    long toBeat(long nanoTime) {
        return TimeUnit.NANOSECONDS.toMillis(nanoTime - origin);
    }

    long fromBeat(long beat) {
        return origin + TimeUnit.MILLISECONDS.toNanos(beat);
    }
}
