package dev.baton.redisson;

import dev.baton.LockLostException;
import dev.baton.LockUnavailableException;
import dev.baton.spi.Attempt;
import dev.baton.spi.Hold;
import dev.baton.spi.LockRequest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Three steps under one deadline: Redisson's lock, the native lock, and the token.
 *
 * <p>The token must fit into both sides' sequences, whose clocks may differ. It is the native token, raised only if
 * Redisson's side has issued a higher one, and it is recorded there. Beside the Redisson engine, that record orders
 * all holders. Beside native processes, only bridges write the record, so the native token stands.
 */
final class BridgeAttempt implements Attempt {

    private final BridgeEngine engine;
    private final LockRequest request;
    private final long startedAt = System.nanoTime();
    private final CompletableFuture<Hold> result = new CompletableFuture<>();
    private final CompletableFuture<String> loss = new CompletableFuture<>();
    private final CompletableFuture<Boolean> givenUp = new CompletableFuture<>();
    private final RedissonAttempt first;

    BridgeAttempt(BridgeEngine engine, LockRequest request) {
        this.engine = engine;
        this.request = request;
        this.first = engine.redisson().attempt(request, Grip.NO_TOKEN, loss::complete);
    }

    void start(Consumer<String> onLoss) {
        var unusedSignal = result.thenAcceptBoth(loss, (hold, reason) -> onLoss.accept(reason));
        var unusedWithdrawal = givenUp.thenRun(first::giveUp);
        var unused = first.result().whenComplete((hold, failure) -> {
            if (failure == null) {
                takeNative((RedissonHold) hold);
            } else {
                result.completeExceptionally(Futures.cause(failure));
            }
        });
    }

    @Override
    public CompletableFuture<Hold> result() {
        return result;
    }

    @Override
    public void giveUp() {
        givenUp.complete(true);
    }

    private void takeNative(RedissonHold outer) {
        long stepAt = System.nanoTime();
        long wait = request.maxWaitNanos() == 0 ? 0 : Math.max(1, request.maxWaitNanos() - (stepAt - startedAt));
        Attempt second = engine.nativeEngine()
                .attempt(
                        new LockRequest(request.name(), request.mode(), request.permits(), wait, request.label()),
                        loss::complete);
        var unusedWithdrawal = givenUp.runAfterEither(loss, second::giveUp);
        var unused = second.result().whenComplete((inner, failure) -> {
            if (failure == null) {
                stamp(outer, inner);
            } else {
                var unusedRelease = outer.release(Duration.ZERO);
                fail(failure, stepAt);
            }
        });
    }

    private void stamp(RedissonHold outer, Hold inner) {
        long stepAt = System.nanoTime();
        CompletableFuture<Long> stamped = outer.stamp(inner.token()).copy();
        var unusedWithdrawal =
                givenUp.thenRun(() -> stamped.completeExceptionally(RedissonEngine.unavailable(request.name(), null)));
        var unused = stamped.whenComplete((token, failure) -> {
            if (failure == null && inner.isHeld()) {
                result.complete(new BridgeHold(outer, inner, token));
            } else {
                var unusedRelease = new BridgeHold(outer, inner, 0).release(Duration.ZERO);
                fail(failure != null ? failure : lostOnTheWay(), stepAt);
            }
        });
    }

    private void fail(Throwable failure, long stepAt) {
        Throwable cause = Futures.cause(failure);
        long stepNanos = System.nanoTime() - stepAt;
        if (loss.isDone() || cause instanceof LockLostException) {
            cause = lostOnTheWay();
        } else if (givenUp.isDone()
                && cause instanceof LockUnavailableException
                && request.maxWaitNanos() > 0
                && stepNanos < Math.min(RedissonAttempt.SILENCE_NANOS, (stepAt - startedAt) / 4)) {
            // The wait was spent behind other holders, and left this step no time for an answer.
            cause = first.busy();
        }
        result.completeExceptionally(cause);
    }

    private LockUnavailableException lostOnTheWay() {
        return new LockUnavailableException(
                "Lock '" + request.name()
                        + "' is unavailable: one of the bridge's two locks was lost before it had both",
                null);
    }
}
