package dev.baton.redisson;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.LockUnavailableException;
import dev.baton.spi.Attempt;
import dev.baton.spi.EngineContext;
import dev.baton.spi.LockEngine;
import dev.baton.spi.LockMode;
import dev.baton.spi.LockRequest;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.redisson.api.RedissonClient;

/**
 * Baton's locks as Redisson's. A {@link RedissonAttempt} takes a {@link Grip} and confirms it, which issues the token;
 * a {@link RedissonHold} then goes on confirming, since Redisson's watchdog tells nobody when it fails.
 */
final class RedissonEngine implements LockEngine {

    private static final long SHORTEST_TTL_MILLIS = 500;

    final RedissonClient client;
    final EngineContext context;
    final long ttlMillis;
    final Set<RedissonHold> holds = ConcurrentHashMap.newKeySet();
    volatile Consumer<String> renewalFailed = name -> {};

    private final UnaryOperator<String> names;
    private final Map<String, Integer> waiters = new ConcurrentHashMap<>();

    RedissonEngine(RedissonClient client, UnaryOperator<String> names, EngineContext context) {
        if (!LockScript.suitsThisRedisson()) {
            throw new IllegalStateException("This Redisson is too old for Baton, which needs 3.27 or later");
        }
        this.client = client;
        this.names = names;
        this.context = context;
        this.ttlMillis = client.getConfig().getLockWatchdogTimeout();
        if (ttlMillis < SHORTEST_TTL_MILLIS) {
            throw new IllegalArgumentException("Redisson's lockWatchdogTimeout must be at least " + SHORTEST_TTL_MILLIS
                    + " ms for a lock to be renewed in time, but is " + ttlMillis + " ms");
        }
    }

    @Override
    public void onRenewalFailure(Consumer<String> listener) {
        renewalFailed = listener;
    }

    @Override
    public Attempt attempt(LockRequest request, Consumer<String> onLoss) {
        return attempt(request, Grip.FROM_CLOCK, onLoss);
    }

    RedissonAttempt attempt(LockRequest request, long leastToken, Consumer<String> onLoss) {
        RedissonAttempt attempt = new RedissonAttempt(this, request, leastToken, onLoss);
        attempt.start();
        return attempt;
    }

    /** The client lives on, and its watchdog would renew what is still open for ever. */
    @Override
    public void close() {
        CompletableFuture<?>[] abandoned = holds.stream()
                .map(hold -> hold.lose("Baton was closed while the lease was open"))
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(abandoned)
                .completeOnTimeout(null, context.commandTimeout().toNanos(), NANOSECONDS)
                .join();
    }

    Grip newGrip(LockRequest request) {
        String name = names.apply(request.name());
        if (name == null || name.isBlank()) {
            throw new IllegalArgumentException("Lock '" + request.name() + "' is mapped to no Redisson name");
        }
        LockScript script = new LockScript(client, name, ttlMillis);
        return request.mode() == LockMode.COUNTED
                ? new PermitGrip(client.getPermitExpirableSemaphore(name), script, request.permits(), ttlMillis)
                : new LockGrip(client, name, script, request, context.process() + " " + request.label());
    }

    void countWaiter(String name, int change) {
        waiters.merge(name, change, (count, more) -> count + more == 0 ? null : count + more);
    }

    int waiters(String name) {
        return waiters.getOrDefault(name, 0);
    }

    static LockUnavailableException unavailable(String name, @Nullable Throwable failure) {
        Throwable cause = failure == null ? null : Futures.cause(failure);
        String why = cause == null ? "Redis did not answer in time" : "Redisson failed: " + cause.getMessage();
        return new LockUnavailableException("Lock '" + name + "' is unavailable: " + why, cause);
    }
}
