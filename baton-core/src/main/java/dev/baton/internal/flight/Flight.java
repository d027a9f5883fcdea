package dev.baton.internal.flight;

import dev.baton.LockBusyException;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One caller's attempt to get a missing value, which the other callers in this process wait for. */
final class Flight {

    /**
     * How a flight ended: with a value, a failure, or neither, after which its joiners try for themselves.
     *
     * @param cutoff only those who arrived before this moment may take the value; an eviction may have preceded others
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    record Landing(
            byte @Nullable [] stored, long cutoff, @Nullable Throwable failure) {
        static final Landing EMPTY = new Landing(null, 0, null);
    }

    private final Consumer<Flight> onLanding;
    private volatile String holder;
    private volatile long heldSince = System.nanoTime();

    // Guarded by this object's monitor.
    private final Set<CompletableFuture<Landing>> joiners = Collections.newSetFromMap(new IdentityHashMap<>());
    private @Nullable Landing landing;

    Flight(String leader, Consumer<Flight> onLanding) {
        this.holder = leader;
        this.onLanding = onLanding;
    }

    synchronized CompletableFuture<Landing> join() {
        if (landing != null) {
            return CompletableFuture.completedFuture(landing);
        }
        CompletableFuture<Landing> joiner = new CompletableFuture<>();
        joiners.add(joiner);
        return joiner;
    }

    @SuppressWarnings("CollectionUndefinedEquality") // The set goes by identity.
    synchronized void leave(CompletableFuture<Landing> joiner) {
        joiners.remove(joiner);
    }

    /** Only the first landing counts. */
    void land(Landing result) {
        onLanding.accept(this);
        List<CompletableFuture<Landing>> waiting;
        synchronized (this) {
            if (landing != null) {
                return;
            }
            landing = result;
            waiting = List.copyOf(joiners);
        }
        waiting.forEach(joiner -> joiner.complete(result));
    }

    /** Notes who is loading, for those whose wait runs out. */
    void heldBy(String holder, Duration heldFor) {
        this.holder = holder;
        this.heldSince = System.nanoTime() - heldFor.toNanos();
    }

    synchronized LockBusyException busy(Slot slot) {
        return new LockBusyException(
                slot.lockName(), holder, Duration.ofNanos(System.nanoTime() - heldSince), joiners.size());
    }
}
