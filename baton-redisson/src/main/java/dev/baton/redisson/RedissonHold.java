package dev.baton.redisson;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.LockLostException;
import dev.baton.spi.Hold;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A confirmed grip. It is trusted for nine tenths of Redisson's watchdog timeout from when its last answered
 * confirmation was sent, so the holder learns of a loss before a rival can enter.
 */
final class RedissonHold implements Hold {

    private final RedissonEngine engine;
    private final String name;
    private final Grip grip;
    private final long token;
    private final @Nullable String waitedFor;
    private final Consumer<String> onLoss;
    private final long trustNanos;
    private final long renewalNanos;

    // Guarded by this object's monitor, under which nothing calls out.
    private long confirmedAt;
    private boolean renewing;
    private boolean released;
    private @Nullable String lossReason;
    private @Nullable Future<?> nextTick;
    private CompletableFuture<?> abandoned = CompletableFuture.completedFuture(true);

    RedissonHold(
            RedissonEngine engine,
            String name,
            Grip grip,
            long token,
            long sentAt,
            @Nullable String waitedFor,
            Consumer<String> onLoss) {
        long ttlNanos = MILLISECONDS.toNanos(engine.ttlMillis);
        this.engine = engine;
        this.name = name;
        this.grip = grip;
        this.token = token;
        this.waitedFor = waitedFor;
        this.onLoss = onLoss;
        this.confirmedAt = sentAt;
        this.trustNanos = ttlNanos - ttlNanos / 10;
        this.renewalNanos = Math.min(ttlNanos, engine.context.lease().toNanos()) / 3;
    }

    synchronized boolean isUsable() {
        return nanosLeft() > renewalNanos;
    }

    synchronized void startRenewing() {
        engine.holds.add(this);
        scheduleTick();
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
        synchronized (this) {
            if (!isOpen() || nanosLeft() > 0) {
                return isOpen();
            }
        }
        var unused = lose("Redis did not confirm it within Redisson's watchdog timeout");
        return false;
    }

    @Override
    public CompletableFuture<Void> verify() {
        return confirm(false, Grip.NO_TOKEN).thenAccept(done -> {});
    }

    @Override
    public CompletableFuture<Void> downgrade() {
        return confirm(true, Grip.NO_TOKEN).thenAccept(done -> {});
    }

    /** Issues a token no lower than {@code leastToken}, above which all later holders of this name stay. */
    CompletableFuture<Long> stamp(long leastToken) {
        return confirm(false, leastToken);
    }

    @Override
    public CompletableFuture<Void> release(Duration delay) {
        boolean held = isHeld();
        CompletableFuture<?> earlier;
        synchronized (this) {
            released = true;
            earlier = abandoned;
            stopRenewing();
        }
        if (!held) {
            var unused = earlier.whenComplete((done, failure) -> {
                var unusedRelease = grip.leave(0);
            });
            return CompletableFuture.failedFuture(lost());
        }
        return grip.leave(delay.plusNanos(999_999).toMillis()).handle((done, failure) -> {
            if (failure != null) {
                throw RedissonEngine.unavailable(name, failure);
            }
            return null;
        });
    }

    /** Tells the holder, and stops the watchdog without releasing: the body may still run. */
    CompletableFuture<?> lose(String reason) {
        CompletableFuture<Boolean> left = new CompletableFuture<>();
        synchronized (this) {
            if (!isOpen()) {
                return abandoned;
            }
            lossReason = reason;
            abandoned = left;
            stopRenewing();
        }
        onLoss.accept(reason);
        var unused = grip.leave(Grip.UNTIL_EXPIRY).whenComplete((done, failure) -> left.complete(true));
        return left;
    }

    private CompletableFuture<Long> confirm(boolean toShared, long leastToken) {
        if (!isHeld()) {
            return CompletableFuture.failedFuture(lost());
        }
        long sentAt = System.nanoTime();
        return grip.confirm(toShared, leastToken).handle((reply, failure) -> {
            if (failure == null && reply == Grip.GONE) {
                var unused = lose("Redis no longer has it");
            }
            if (!isHeld()) {
                throw lost();
            }
            if (failure != null) {
                engine.renewalFailed.accept(name);
                throw RedissonEngine.unavailable(name, failure);
            }
            synchronized (this) {
                // A deadline that another thread has seen pass stays passed.
                if (nanosLeft() > 0 && sentAt - confirmedAt > 0) {
                    confirmedAt = sentAt;
                }
            }
            return reply;
        });
    }

    private void tick() {
        if (!isHeld()) {
            return;
        }
        synchronized (this) {
            if (!isOpen()) {
                return;
            }
            scheduleTick();
            if (renewing) {
                return;
            }
            renewing = true;
        }
        var unused = verify().whenComplete((done, failure) -> {
            synchronized (this) {
                renewing = false;
            }
        });
    }

    private void scheduleTick() {
        nextTick = engine.context.timer().schedule(this::tick, Math.min(renewalNanos, nanosLeft()), NANOSECONDS);
    }

    private void stopRenewing() {
        engine.holds.remove(this);
        if (nextTick != null) {
            nextTick.cancel(false);
        }
    }

    private boolean isOpen() {
        return !released && lossReason == null;
    }

    private long nanosLeft() {
        return confirmedAt + trustNanos - System.nanoTime();
    }

    private synchronized LockLostException lost() {
        return new LockLostException(name, lossReason != null ? lossReason : "its lease is closed");
    }
}
