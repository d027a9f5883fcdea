package dev.baton.spring.internal.tx;

import dev.baton.Lease;
import dev.baton.LockLostException;
import dev.baton.spi.LockScope;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** How a lease ends: not before its minimum hold, and never with an error once work under it has committed. */
public final class Release {

    private static final Log LOG = LogFactory.getLog(Release.class);

    private final long commitsAtStart;
    private final long earliestNanos;
    private volatile boolean committed;

    /** Starts on the body's thread, when the lock has been acquired. */
    public Release(Duration minHold) {
        this.commitsAtStart = OpenTransactions.endingsOnThisThread().guardedCommits;
        this.earliestNanos = System.nanoTime() + minHold.toNanos();
    }

    /** Notes, on the body's thread, whether it has committed. */
    public void bodyEnded() {
        committed = OpenTransactions.endingsOnThisThread().guardedCommits != commitsAtStart;
    }

    /** Releases without blocking. */
    public CompletableFuture<Void> closeAsync(Lease lease) {
        CompletableFuture<Void> closed = remaining().isNegative()
                ? lease.closeAsync()
                : CompletableFuture.runAsync(() -> closeAfterMinHold(lease));
        return closed.exceptionally(failure -> {
            if ((failure instanceof CompletionException ? failure.getCause() : failure)
                    instanceof LockLostException lost) {
                report(lost);
                return null;
            }
            throw new CompletionException(failure);
        });
    }

    void close(LockScope scope) {
        bodyEnded();
        try (scope) {
            if (!remaining().isNegative()) {
                closeAfterMinHold(scope.lease());
            }
        } catch (LockLostException lost) {
            report(lost);
        }
    }

    /** Releases at the end of a transaction, whose outcome is settled and has its own way of being reported. */
    void closeQuietly(LockScope scope) {
        try {
            close(scope);
        } catch (LockLostException lost) {
            LOG.warn(lost.getMessage());
        }
    }

    private void closeAfterMinHold(Lease lease) {
        Duration remaining = remaining();
        lease.closeAfter(remaining.isNegative() ? Duration.ZERO : remaining);
    }

    private Duration remaining() {
        return Duration.ofNanos(earliestNanos - System.nanoTime() - 1);
    }

    private void report(LockLostException lost) {
        if (!committed) {
            throw lost;
        }
        LOG.warn(lost.getMessage() + ". The call stands, since its transaction had committed under a verified lease.");
    }
}
