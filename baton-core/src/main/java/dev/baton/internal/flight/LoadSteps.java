package dev.baton.internal.flight;

import dev.baton.internal.redis.Batcher;
import dev.baton.internal.redis.RedisErrors;
import dev.baton.internal.redis.RedisLink;
import dev.baton.internal.redis.Request;
import dev.baton.internal.redis.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Sends the steps of {@code flight-load.lua} in batches. */
final class LoadSteps implements Batcher.Protocol<LoadSteps.Step> {

    private static final Script SCRIPT =
            new Script("clock.lua", "push.lua", "lock-store.lua", "flight-value.lua", "flight-load.lua");

    /** A larger value travels alone: it gains nothing from a batch, and Redis serves nobody else during a script. */
    private static final int MOST_BATCHED_BYTES = 16 << 10;

    record Step(int lane, List<byte[]> keys, List<byte[]> arguments, CompletableFuture<Object> reply) {}

    private final RedisLink link;
    private final Batcher<Step> batcher;

    LoadSteps(RedisLink link) {
        this.link = link;
        this.batcher = new Batcher<>(link, this);
    }

    CompletableFuture<Object> run(int lane, List<byte[]> keys, List<byte[]> arguments) {
        Step step = new Step(lane, keys, arguments, new CompletableFuture<>());
        for (byte[] argument : arguments) {
            if (argument.length > MOST_BATCHED_BYTES) {
                return alone(step);
            }
        }
        batcher.submit(step);
        // A lasting error may be that of another step in the batch.
        return step.reply.exceptionallyCompose(
                failure -> RedisErrors.mayPass(failure) ? CompletableFuture.failedFuture(failure) : alone(step));
    }

    @Override
    public int lane(Step step) {
        return step.lane;
    }

    @Override
    public Request encode(List<Step> batch, long sentAt) {
        List<byte[]> keys = new ArrayList<>();
        List<byte[]> arguments = new ArrayList<>();
        for (Step step : batch) {
            keys.addAll(step.keys);
            arguments.addAll(step.arguments);
        }
        return Request.script(batch.get(0).lane, SCRIPT, keys, arguments, false).forValues();
    }

    @Override
    public void complete(List<Step> batch, long sentAt, Request.Reply reply) {
        for (int i = 0; i < batch.size(); i++) {
            batch.get(i).reply.complete(reply.values().get(i));
        }
    }

    @Override
    public void fail(Step step, Throwable failure) {
        step.reply.completeExceptionally(failure);
    }

    private CompletableFuture<Object> alone(Step step) {
        return link.send(encode(List.of(step), System.nanoTime()))
                .thenApply(reply -> reply.values().get(0));
    }
}
