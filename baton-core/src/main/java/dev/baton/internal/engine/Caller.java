package dev.baton.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.LockLostException;
import dev.baton.spi.Attempt;
import dev.baton.spi.Hold;
import dev.baton.spi.LockRequest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One request in a {@link LocalQueue}, and then its hold. Its state changes under that queue's monitor. */
final class Caller implements Attempt, Hold {

    final LocalQueue queue;
    final LockRequest request;
    final long arrivedAt = System.nanoTime();
    private final Consumer<String> onLoss;
    private final CompletableFuture<Hold> result = new CompletableFuture<>();
    private long token;
    private @Nullable String waitedFor;
    private volatile @Nullable String lossReason;

    /** The ticket through which this caller holds the lock; null before and after. */
    private volatile @Nullable Ticket ticket;

    Caller(LocalQueue queue, LockRequest request, Consumer<String> onLoss) {
        this.queue = queue;
        this.request = request;
        this.onLoss = onLoss;
    }

    @Override
    public CompletableFuture<Hold> result() {
        return result;
    }

    @Override
    public void giveUp() {
        queue.locked(() -> queue.withdraw(this));
    }

    @Override
    public long token() {
        return token;
    }

    @Override
    public @Nullable String waitedFor() {
        return waitedFor;
    }

    @Override
    public boolean isHeld() {
        Ticket held = ticket;
        if (held != null && held.hasExpired(System.nanoTime())) {
            // Settled under the monitor, so that a late renewal cannot take this answer back.
            queue.locked(held::checkDeadline);
        }
        return ticket != null && !isLost();
    }

    @Override
    public CompletableFuture<Void> verify() {
        return confirm(false);
    }

    @Override
    public CompletableFuture<Void> downgrade() {
        return confirm(true);
    }

    @Override
    public CompletableFuture<Void> release(Duration delay) {
        CompletableFuture<Void> released = new CompletableFuture<>();
        queue.locked(() -> {
            Ticket held = requireNonNull(ticket);
            held.checkDeadline();
            ticket = null;
            if (lossReason == null) {
                queue.leave(delay.toNanos(), released);
            } else {
                released.completeExceptionally(lost());
                held.close(0, null);
            }
        });
        return released;
    }

    void enter(Ticket ticket, long token, @Nullable String waitedFor) {
        this.token = token;
        this.waitedFor = waitedFor;
        this.ticket = ticket;
        queue.later(() -> result.complete(this));
    }

    void fail(RuntimeException failure) {
        queue.later(() -> result.completeExceptionally(failure));
    }

    void lose(String reason) {
        lossReason = reason;
        queue.later(() -> onLoss.accept(reason));
    }

    private boolean isLost() {
        return lossReason != null;
    }

    private CompletableFuture<Void> confirm(boolean downgrade) {
        CompletableFuture<Void> confirmed = new CompletableFuture<>();
        queue.locked(() -> {
            Ticket held = ticket;
            if (held != null) {
                held.checkDeadline();
            }
            if (held == null || isLost()) {
                confirmed.completeExceptionally(lost());
            } else {
                held.confirm(confirmed, downgrade);
            }
        });
        return confirmed;
    }

    private LockLostException lost() {
        return new LockLostException(request.name(), lossReason != null ? lossReason : "its lease is closed");
    }
}
