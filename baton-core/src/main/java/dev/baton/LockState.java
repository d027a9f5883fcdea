package dev.baton;

import java.time.Duration;
import java.util.List;

/**
 * One lock at one moment, as a {@link LockInspector} saw it.
 *
 * @param permits the size of a semaphore; otherwise 0
 * @param holders the 50 oldest at most, oldest first
 * @param waiters the first 50 at most: Redis's queue in order, and then the callers that queue inside the inspecting
 *     process. Callers of {@link Baton#lock} that queue inside another process, behind its holder or its one place in
 *     Redis, are seen only from there.
 */
public record LockState(
        String name, int permits, int holderCount, List<Holder> holders, int waiterCount, List<Waiter> waiters) {

    /** What a caller holds or asks for. */
    public enum Mode {
        EXCLUSIVE,
        READ,
        PERMIT
    }

    /**
     * Where a request came from.
     *
     * @param method the annotated method, or else the thread's name
     */
    public record Origin(String application, String host, long pid, String method) {

        /** Returns {@code application@host:pid method}, as errors and logs name a holder. */
        @Override
        public String toString() {
            return application + "@" + host + ":" + pid + " " + method;
        }
    }

    /**
     * One hold. After the lock has passed between callers inside a process, its origin and token catch up at the next
     * renewal.
     *
     * @param timeLeft until others enter, unless the holder renews
     */
    public record Holder(Origin origin, Mode mode, long token, Duration age, Duration timeLeft, boolean revoked) {}

    /** One caller that waits. */
    public record Waiter(Origin origin, Mode mode, Duration waited) {}
}
