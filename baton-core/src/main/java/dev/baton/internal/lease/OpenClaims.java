package dev.baton.internal.lease;

import dev.baton.internal.Waits;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Every claim from its request to the end of its release: watches for leaks, and drains at shutdown. */
final class OpenClaims {

    private static final System.Logger LOG = System.getLogger("dev.baton.Lease");

    private final Set<Claim> claims = ConcurrentHashMap.newKeySet();
    private final Threads threads;
    private final Duration holdWarning;
    private final @Nullable Duration maxHold;
    private volatile @Nullable CompletableFuture<Void> drained;

    OpenClaims(Duration holdWarning, @Nullable Duration maxHold, Threads threads) {
        this.threads = threads;
        this.holdWarning = holdWarning;
        this.maxHold = maxHold;
        long shortest = Math.min(holdWarning.toMillis(), maxHold == null ? Long.MAX_VALUE : maxHold.toMillis());
        long period = Math.min(1000, shortest / 10);
        var unused = threads.timer().scheduleWithFixedDelay(this::checkAges, period, period, TimeUnit.MILLISECONDS);
    }

    void add(Claim claim) {
        claims.add(claim);
    }

    void remove(Claim claim) {
        claims.remove(claim);
        CompletableFuture<Void> waiting = drained;
        if (waiting != null && claims.isEmpty()) {
            waiting.complete(null);
        }
    }

    /** Fails the waiters, waits for the holders, and tells those that remain. */
    void drain(long timeoutNanos) {
        CompletableFuture<Void> waiting = new CompletableFuture<>();
        drained = waiting;
        claims.forEach(Claim::giveUp);
        if (!claims.isEmpty() && !Waits.completesUninterruptibly(waiting, timeoutNanos)) {
            claims.forEach(claim -> claim.abandon("Baton was closed while the lease was open"));
        }
    }

    private void checkAges() {
        long now = System.nanoTime();
        for (Claim claim : claims) {
            long heldNanos = claim.heldNanos(now);
            if (maxHold != null && heldNanos > maxHold.toNanos()) {
                claim.end("it was open for longer than the maximum hold of " + maxHold.toMillis() + " ms");
            } else if (heldNanos > holdWarning.toNanos() && claim.markWarned()) {
                threads.warn(
                        LOG,
                        () -> "Lock '" + claim.name() + "' has been held by " + claim.label() + " for "
                                + TimeUnit.NANOSECONDS.toMillis(heldNanos) + " ms. Was its lease never closed?");
            }
        }
    }
}
