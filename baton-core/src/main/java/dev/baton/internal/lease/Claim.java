package dev.baton.internal.lease;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;

import dev.baton.LockLostException;
import dev.baton.LockUnavailableException;
import dev.baton.internal.Waits;
import dev.baton.spi.Attempt;
import dev.baton.spi.Hold;
import dev.baton.spi.LockMode;
import dev.baton.spi.LockRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One caller's claim on one name: first an attempt, then a hold, until it is closed or lost. */
final class Claim {

    private static final System.Logger LOG = System.getLogger("dev.baton.Lease");
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    final long askedAt;
    final @Nullable Watched watched;
    private final LeaseRuntime runtime;
    private final LockRequest request;
    private volatile @Nullable Attempt attempt;
    private volatile @Nullable Hold hold;
    private long grantedAt;
    private boolean warned;
    private volatile boolean downgraded;

    // Written under this object's monitor.
    private volatile boolean closed;
    private volatile @Nullable String lossReason;
    private boolean released;
    private @Nullable List<Runnable> lossCallbacks;

    Claim(LeaseRuntime runtime, LockRequest request, long askedAt, @Nullable Watched watched) {
        this.watched = watched;
        this.askedAt = askedAt;
        this.runtime = runtime;
        this.request = request;
    }

    /** Asks the engine. The future may complete on an I/O thread. */
    CompletableFuture<Void> start() {
        // Registered before the check, so that a shutdown either sees this claim or is seen by it.
        runtime.openClaims.add(this);
        if (runtime.isClosed()) {
            runtime.openClaims.remove(this);
            return CompletableFuture.failedFuture(shuttingDown());
        }
        Attempt started;
        try {
            started = runtime.engine.attempt(request, this::lose);
        } catch (RuntimeException e) {
            runtime.openClaims.remove(this);
            return CompletableFuture.failedFuture(e);
        }
        attempt = started;
        if (runtime.isClosed()) {
            started.giveUp();
        }
        CompletableFuture<Void> outcome = new CompletableFuture<>();
        var unused = started.result().whenComplete((granted, failure) -> {
            if (failure == null) {
                grantedAt = System.nanoTime();
                hold = granted;
                outcome.complete(null);
            } else {
                runtime.openClaims.remove(this);
                outcome.completeExceptionally(runtime.isClosed() ? shuttingDown() : Waits.unwrapped(failure));
            }
        });
        return outcome;
    }

    void giveUp() {
        Attempt started = attempt;
        if (started != null) {
            started.giveUp();
        }
    }

    String name() {
        return request.name();
    }

    String label() {
        return request.label();
    }

    int permits() {
        return request.permits();
    }

    LockMode mode() {
        return downgraded ? LockMode.SHARED : request.mode();
    }

    long token() {
        return requireNonNull(hold).token();
    }

    @Nullable
    String waitedFor() {
        return requireNonNull(hold).waitedFor();
    }

    /** Returns how long the granted claim had to wait. */
    long waitedNanos() {
        return grantedAt - askedAt;
    }

    boolean isHeld() {
        return !closed && lossReason == null && requireNonNull(hold).isHeld();
    }

    /** Is 0 unless the claim is granted and still open. */
    long heldNanos(long now) {
        return hold == null || closed || lossReason != null ? 0 : now - grantedAt;
    }

    /** Is true the first time only. */
    boolean markWarned() {
        boolean first = !warned;
        warned = true;
        return first;
    }

    CompletableFuture<Void> verify() {
        return isHeld() ? requireNonNull(hold).verify() : CompletableFuture.failedFuture(lost());
    }

    CompletableFuture<Void> downgrade() {
        if (!isHeld() || downgraded || !request.mode().isExclusive()) {
            return verify();
        }
        // Set first: if the reply is lost, readers may be in already.
        downgraded = true;
        return requireNonNull(hold).downgrade();
    }

    LockLostException lost() {
        String reason = lossReason;
        return new LockLostException(name(), reason != null ? reason : closed ? "its lease is closed" : "it expired");
    }

    void onLost(Runnable callback) {
        synchronized (this) {
            if (lossReason == null) {
                if (lossCallbacks == null) {
                    lossCallbacks = new ArrayList<>(2);
                }
                lossCallbacks.add(callback);
                return;
            }
        }
        runtime.threads.signal(() -> runLogged(callback));
    }

    /** Reports the loss. The engine keeps others out until the claim is closed or its last renewal runs out. */
    private void lose(String reason) {
        if (markLost(reason)) {
            runtime.openClaims.remove(this);
            runtime.threads.signal(this::signalLoss);
        }
    }

    /** Like {@link #lose}, for a claim that is still open: a closed one was valid to its end. */
    void abandon(String reason) {
        if (markLostIfOpen(reason)) {
            runtime.threads.signal(this::signalLoss);
        }
    }

    /** Reports the loss of an open claim, and then lets others in. */
    void end(String reason) {
        if (markLostIfOpen(reason)) {
            runtime.threads.signal(() -> {
                signalLoss();
                var unused = release(Duration.ZERO);
            });
        }
    }

    /** The future has already failed if the claim was lost, and never fails later. */
    CompletableFuture<Void> close(Duration delay) {
        synchronized (this) {
            if (closed) {
                return DONE;
            }
            closed = true;
        }
        boolean wasLost = lossReason != null;
        CompletableFuture<Void> release = release(wasLost ? Duration.ZERO : delay);
        if (watched != null) {
            watched.claimClosed(wasLost || release.isCompletedExceptionally());
        }
        return wasLost ? CompletableFuture.failedFuture(lost()) : release;
    }

    private CompletableFuture<Void> release(Duration delay) {
        synchronized (this) {
            if (released) {
                return DONE;
            }
            released = true;
        }
        return requireNonNull(hold).release(delay).handle((done, failure) -> {
            runtime.openClaims.remove(this);
            if (failure != null) {
                Throwable cause = Waits.unwrapped(failure);
                if (cause instanceof LockLostException lost) {
                    throw lost;
                }
                LOG.log(WARNING, () -> "Lock '" + name() + "' was not released and will expire: " + cause.getMessage());
            }
            return null;
        });
    }

    private synchronized boolean markLostIfOpen(String reason) {
        return !closed && markLost(reason);
    }

    private synchronized boolean markLost(String reason) {
        if (lossReason != null) {
            return false;
        }
        lossReason = reason;
        return true;
    }

    private void signalLoss() {
        // The list no longer changes once the claim is lost.
        if (lossCallbacks != null) {
            lossCallbacks.forEach(this::runLogged);
        }
        if (watched != null) {
            watched.lost();
        }
        runtime.threads.warn(LOG, () -> "Lock '" + name() + "', held by " + label() + ", was lost: " + lossReason);
    }

    private void runLogged(Runnable callback) {
        try {
            callback.run();
        } catch (RuntimeException | Error e) {
            LOG.log(WARNING, "An onLost callback of lock '" + name() + "' failed", e);
        }
    }

    private LockUnavailableException shuttingDown() {
        return new LockUnavailableException("Lock '" + name() + "' is unavailable: Baton is closed", null);
    }
}
