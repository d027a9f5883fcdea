package dev.baton.redisson;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.LockBusyException;
import dev.baton.redisson.Grip.Rival;
import dev.baton.spi.Attempt;
import dev.baton.spi.Hold;
import dev.baton.spi.LockRequest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes a grip, slice after slice, and confirms it. Meanwhile a probe looks at the lock, which tells busy from
 * unavailable and makes up for lost wake-ups. Whoever completes {@link #result} first decides: a step that finds it
 * complete hands back what it got.
 */
final class RedissonAttempt implements Attempt {

    /** A command unanswered for this long is Redis's failure, and no longer just under way. */
    static final long SILENCE_NANOS = MILLISECONDS.toNanos(500);

    private static final long PROBE_MILLIS = 250;
    private static final long RETRY_MILLIS = 50;

    /** Refusals that only an operator can end. Redisson has no type for most, and scripts reword those of an ACL. */
    private static final Pattern LASTING = Pattern.compile(
            "NOPERM|NOAUTH|WRONGPASS|MISCONF|command not allowed when|ACL failure|user executing the script");

    private final RedissonEngine engine;
    private final LockRequest request;
    private final long leastToken;
    private final Consumer<String> onLoss;
    private final long startedAt = System.nanoTime();
    private final CompletableFuture<Hold> result = new CompletableFuture<>();
    private final AtomicBoolean probing = new AtomicBoolean();

    private volatile @Nullable Grip grip;
    private volatile @Nullable Rival rival;
    private volatile @Nullable Throwable lastFailure;
    private volatile long probedAt = startedAt;

    RedissonAttempt(RedissonEngine engine, LockRequest request, long leastToken, Consumer<String> onLoss) {
        this.engine = engine;
        this.request = request;
        this.leastToken = leastToken;
        this.onLoss = onLoss;
    }

    void start() {
        engine.countWaiter(request.name(), 1);
        var unused = result.whenComplete((hold, failure) -> engine.countWaiter(request.name(), -1));
        takeAsNewOwner();
    }

    @Override
    public CompletableFuture<Hold> result() {
        return result;
    }

    @Override
    public void giveUp() {
        boolean busy =
                rival != null && System.nanoTime() - probedAt < MILLISECONDS.toNanos(PROBE_MILLIS) + SILENCE_NANOS;
        if (result.completeExceptionally(busy ? busy() : RedissonEngine.unavailable(request.name(), lastFailure))) {
            Grip current = grip;
            if (current != null) {
                leave(current);
            }
        }
    }

    LockBusyException busy() {
        Rival seen = rival;
        Rival holder = seen != null ? seen : Rival.unknown();
        int others = Math.max(0, engine.waiters(request.name()) - 1);
        return new LockBusyException(request.name(), holder.holder(), holder.heldFor(), others);
    }

    private void takeAsNewOwner() {
        try {
            Grip fresh = engine.newGrip(request);
            grip = fresh;
            take(fresh, 0);
        } catch (RuntimeException e) {
            result.completeExceptionally(e);
        }
    }

    private void take(Grip asked, long waitMillis) {
        if (result.isDone()) {
            return;
        }
        var unused = asked.take(waitMillis).whenComplete((taken, failure) -> {
            if (failure != null) {
                onFailure(asked, failure);
            } else if (!taken) {
                onRefused(asked);
            } else if (result.isDone()) {
                leave(asked);
            } else {
                confirm(asked);
            }
        });
    }

    private void confirm(Grip taken) {
        long sentAt = System.nanoTime();
        var unused = taken.confirm(false, leastToken).whenComplete((token, failure) -> {
            if (failure != null) {
                onFailure(taken, failure);
            } else if (token == Grip.GONE) {
                leave(taken);
                takeAsNewOwner();
            } else {
                Rival seen = rival;
                String waitedFor = seen == null ? null : seen.holder();
                RedissonHold hold = new RedissonHold(engine, request.name(), taken, token, sentAt, waitedFor, onLoss);
                // A reply that took a whole lease to arrive proves nothing.
                if (!hold.isUsable()) {
                    onFailure(taken, new IllegalStateException("its grant arrived too late to be renewed"));
                    return;
                }
                // First, or a Baton that the caller closes at once would leave the hold to the watchdog for ever.
                hold.startRenewing();
                if (!result.complete(hold)) {
                    var unusedRelease = hold.release(Duration.ZERO);
                }
            }
        });
    }

    private void onRefused(Grip asked) {
        if (rival == null) {
            rival = Rival.unknown();
            probedAt = System.nanoTime();
        }
        if (probing.compareAndSet(false, true)) {
            probe();
        }
        if (request.maxWaitNanos() > 0) {
            take(asked, Math.max(1, NANOSECONDS.toMillis(request.maxWaitNanos() - (System.nanoTime() - startedAt))));
        }
    }

    private void probe() {
        Grip current = grip;
        if (result.isDone() || current == null) {
            return;
        }
        var unused = current.probe().whenComplete((seen, failure) -> {
            if (failure == null) {
                probedAt = System.nanoTime();
                // A free lock that cannot be taken for failures is not busy.
                rival = seen.orElse(lastFailure == null ? rival : null);
            } else {
                lastFailure = failure;
            }
            if (request.maxWaitNanos() == 0) {
                result.completeExceptionally(busy());
            } else {
                var unusedProbe = engine.context.timer().schedule(this::probe, PROBE_MILLIS, MILLISECONDS);
            }
        });
    }

    /** Redis may have run the command, so its owner leaves, and the wait goes on under a new one. */
    private void onFailure(Grip asked, Throwable failure) {
        leave(asked);
        Throwable cause = Futures.cause(failure);
        String message = String.valueOf(cause.getMessage());
        lastFailure = cause;
        if (cause instanceof PermitGrip.Conflict) {
            result.completeExceptionally(new IllegalStateException(message));
        } else if (message.contains("WRONGTYPE")) {
            result.completeExceptionally(new IllegalStateException(
                    "'" + request.name() + "' is in use in Redisson as something other than a "
                            + (request.permits() > 0 ? "semaphore" : "lock"),
                    cause));
        } else if (request.maxWaitNanos() == 0
                || engine.client.isShuttingDown()
                || LASTING.matcher(message).find()) {
            result.completeExceptionally(RedissonEngine.unavailable(request.name(), cause));
        } else {
            var unused = engine.context.timer().schedule(this::takeAsNewOwner, RETRY_MILLIS, MILLISECONDS);
        }
    }

    private static void leave(Grip grip) {
        var unused = grip.leave(0);
    }
}
