package dev.baton.bench.locks;

import dev.baton.bench.Resources;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The usual hand-written lock: SET NX with an expiry, 10 ms of sleep between tries, no renewal, no order, no token. */
final class SetNxLock implements LockClient {

    private static final SetArgs IF_ABSENT = SetArgs.Builder.nx().px(Duration.ofSeconds(30));
    private static final long RETRY_MILLIS = 10;

    private static final Executor AFTER_PAUSE =
            CompletableFuture.delayedExecutor(RETRY_MILLIS, TimeUnit.MILLISECONDS, Runnable::run);

    private final RedisCommands<String, String> redis;
    private final RedisAsyncCommands<String, String> async;
    private final String releaseScript;
    private final String client = UUID.randomUUID() + ":";
    private final AtomicLong attempts = new AtomicLong();

    SetNxLock(String uri, Resources resources) {
        StatefulRedisConnection<String, String> connection =
                resources.add(RedisClient.create(uri)).connect();
        redis = connection.sync();
        async = connection.async();
        releaseScript = redis.scriptLoad(
                "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0");
    }

    @Override
    public Runnable lock(Claim claim) throws InterruptedException {
        String key = claim.name();
        String owner = client + attempts.incrementAndGet();
        long deadline = System.nanoTime() + MAX_WAIT.toNanos();
        while (redis.set(key, owner, IF_ABSENT) == null) {
            LockClient.requireAcquired(System.nanoTime() - deadline < 0);
            Thread.sleep(RETRY_MILLIS);
        }
        return () -> redis.evalsha(releaseScript, ScriptOutputType.INTEGER, new String[] {key}, owner);
    }

    CompletionStage<AsyncLockClient.Release> lockAsync(Claim claim, int unusedCaller) {
        return tryAsync(claim.name(), client + attempts.incrementAndGet(), System.nanoTime() + MAX_WAIT.toNanos());
    }

    private CompletionStage<AsyncLockClient.Release> tryAsync(String key, String owner, long deadline) {
        return async.set(key, owner, IF_ABSENT).thenCompose(reply -> {
            if (reply != null) {
                return CompletableFuture.completedFuture(
                        () -> async.evalsha(releaseScript, ScriptOutputType.INTEGER, new String[] {key}, owner));
            }
            LockClient.requireAcquired(System.nanoTime() - deadline < 0);
            return CompletableFuture.runAsync(() -> {}, AFTER_PAUSE)
                    .thenCompose(paused -> tryAsync(key, owner, deadline));
        });
    }
}
