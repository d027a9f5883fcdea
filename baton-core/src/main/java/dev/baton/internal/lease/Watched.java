package dev.baton.internal.lease;

import static java.lang.System.Logger.Level.WARNING;

import dev.baton.NamedLock;
import dev.baton.internal.LockNames;
import dev.baton.spi.LockListener;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Tells a listener of one acquisition, and keeps the listener's failures from leaking a lock. */
public final class Watched {

    private static final System.Logger LOG = System.getLogger("dev.baton.Lease");

    private final AtomicInteger openClaims = new AtomicInteger();
    private final LockListener.Watch watch;
    private final long askedAt;
    private long grantedAt;
    private boolean anyLost;

    private Watched(LockListener.Watch watch, long askedAt) {
        this.watch = watch;
        this.askedAt = askedAt;
    }

    /** Is null if the listener fails or has no interest, and for the locks of single flight. */
    static @Nullable Watched begin(LockListener listener, String name, long now) {
        try {
            LockListener.Watch watch = name.startsWith(LockNames.LOAD_PREFIX) ? null : listener.asked(name);
            return watch == null ? null : new Watched(watch, now);
        } catch (RuntimeException e) {
            log(e);
            return null;
        }
    }

    void acquired(List<Claim> claims) {
        Claim last = claims.get(claims.size() - 1);
        grantedAt = last.askedAt + last.waitedNanos();
        openClaims.set(claims.size());
        guarded(() -> watch.acquired(grantedAt - askedAt));
    }

    void failed(Throwable failure) {
        guarded(() -> watch.failed(System.nanoTime() - askedAt, failure));
    }

    <T extends @Nullable Object, E extends Throwable> T around(NamedLock.Body<T, E> body) throws E {
        Runnable[] leave = {() -> {}};
        guarded(() -> leave[0] = watch.enterBody());
        try {
            return body.run();
        } finally {
            guarded(leave[0]);
        }
    }

    void lost() {
        guarded(watch::lost);
    }

    /** Claims that are given back before the acquisition succeeds only count further below zero. */
    void claimClosed(boolean lost) {
        if (lost && openClaims.get() > 0) {
            anyLost = true;
        }
        if (openClaims.decrementAndGet() == 0) {
            guarded(() -> watch.closed(System.nanoTime() - grantedAt, anyLost));
        }
    }

    public static void guarded(Runnable event) {
        try {
            event.run();
        } catch (RuntimeException e) {
            log(e);
        }
    }

    private static void log(RuntimeException failure) {
        LOG.log(WARNING, "A lock listener failed", failure);
    }
}
