package dev.baton.bench.locks;

import static dev.baton.bench.locks.LockClient.MAX_WAIT;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.redisson.api.RPermitExpirableSemaphore;
import org.redisson.api.RSemaphore;
import org.redisson.api.RedissonClient;

/** Redisson's two semaphores. Each name gets its permits before this client first uses it. */
final class RedissonSemaphores {

    private static final long PERMIT_LEASE_SECONDS = 30;

    private final RedissonClient client;
    private final Map<String, CompletableFuture<Boolean>> prepared = new ConcurrentHashMap<>();

    RedissonSemaphores(RedissonClient client) {
        this.client = client;
    }

    Runnable expirable(Claim claim) throws InterruptedException {
        RPermitExpirableSemaphore semaphore = client.getPermitExpirableSemaphore(claim.name());
        prepare(claim, semaphore::trySetPermitsAsync).join();
        String permit = semaphore.tryAcquire(MAX_WAIT.toSeconds(), PERMIT_LEASE_SECONDS, SECONDS);
        LockClient.requireAcquired(permit != null);
        return () -> semaphore.release(permit);
    }

    CompletionStage<AsyncLockClient.Release> expirableAsync(Claim claim, int unusedCaller) {
        RPermitExpirableSemaphore semaphore = client.getPermitExpirableSemaphore(claim.name());
        return prepare(claim, semaphore::trySetPermitsAsync)
                .thenCompose(ready -> semaphore.tryAcquireAsync(MAX_WAIT.toSeconds(), PERMIT_LEASE_SECONDS, SECONDS))
                .thenApply(permit -> AsyncLockClient.granted(permit != null, () -> semaphore.releaseAsync(permit)));
    }

    Runnable plain(Claim claim) throws InterruptedException {
        RSemaphore semaphore = client.getSemaphore(claim.name());
        prepare(claim, semaphore::trySetPermitsAsync).join();
        LockClient.requireAcquired(semaphore.tryAcquire(MAX_WAIT));
        return semaphore::release;
    }

    CompletionStage<AsyncLockClient.Release> plainAsync(Claim claim, int unusedCaller) {
        RSemaphore semaphore = client.getSemaphore(claim.name());
        return prepare(claim, semaphore::trySetPermitsAsync)
                .thenCompose(ready -> semaphore.tryAcquireAsync(MAX_WAIT))
                .thenApply(acquired -> AsyncLockClient.granted(acquired, semaphore::releaseAsync));
    }

    private CompletableFuture<Boolean> prepare(Claim claim, IntFunction<CompletionStage<Boolean>> setPermits) {
        return prepared.computeIfAbsent(
                claim.name(), name -> setPermits.apply(LockLoad.PERMITS).toCompletableFuture());
    }
}
