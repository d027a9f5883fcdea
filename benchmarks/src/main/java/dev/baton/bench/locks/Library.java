package dev.baton.bench.locks;

import static dev.baton.bench.locks.LockClient.MAX_WAIT;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.NamedLock;
import dev.baton.bench.Resources;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RPermitExpirableSemaphore;
import org.redisson.api.RReadWriteLock;
import org.redisson.api.RSemaphore;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;

/** Each lock under test, with its library's default settings. */
public enum Library {
    BATON,
    BATON_CLOSE_ASYNC,
    BATON_FAIR,
    BATON_READ_WRITE,
    BATON_ALL,
    BATON_SEMAPHORE,
    REDISSON,
    REDISSON_UNLOCK_ASYNC,
    REDISSON_FAIR,
    REDISSON_FENCED,
    REDISSON_READ_WRITE,
    REDISSON_MULTI,
    /** Like Baton's, its permits expire when their holder dies. */
    REDISSON_EXPIRABLE,
    /** Its permits are lost for good when their holder dies. */
    REDISSON_SEMAPHORE,
    /** Spring Integration's default, which polls. */
    SPRING,
    SPRING_PUBSUB,
    SETNX,
    /** No Redis at all: the limit for any fair lock. */
    IN_JVM;

    private static final long PERMIT_LEASE_SECONDS = 30;
    private static final Map<String, Lock> JVM_LOCKS = new ConcurrentHashMap<>();

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    LockClient connect(String uri, Resources resources) {
        return switch (this) {
            case BATON -> baton(uri, resources, (baton, claim) -> baton.lock(claim.name()));
            case BATON_CLOSE_ASYNC -> batonCloseAsync(resources.add(Baton.connect(uri)));
            case BATON_FAIR -> baton(uri, resources, (baton, claim) -> baton.fairLock(claim.name()));
            case BATON_READ_WRITE ->
                baton(
                        uri,
                        resources,
                        (baton, claim) -> claim.shared() ? baton.readLock(claim.name()) : baton.lock(claim.name()));
            case BATON_ALL -> baton(uri, resources, (baton, claim) -> baton.lockAll(claim.names()));
            case BATON_SEMAPHORE ->
                baton(uri, resources, (baton, claim) -> baton.semaphore(claim.name(), LockLoad.PERMITS));
            case REDISSON -> redisson(uri, resources, (client, claim) -> client.getLock(claim.name()));
            case REDISSON_UNLOCK_ASYNC -> redissonUnlockAsync(redisson(uri, resources));
            case REDISSON_FAIR -> redisson(uri, resources, (client, claim) -> client.getFairLock(claim.name()));
            case REDISSON_FENCED -> redissonFenced(redisson(uri, resources));
            case REDISSON_READ_WRITE ->
                redisson(uri, resources, (client, claim) -> {
                    RReadWriteLock lock = client.getReadWriteLock(claim.name());
                    return claim.shared() ? lock.readLock() : lock.writeLock();
                });
            case REDISSON_MULTI ->
                redisson(
                        uri,
                        resources,
                        (client, claim) -> client.getMultiLock(
                                claim.names().stream().map(client::getLock).toArray(RLock[]::new)));
            case REDISSON_EXPIRABLE -> redissonExpirable(redisson(uri, resources));
            case REDISSON_SEMAPHORE -> redissonSemaphore(redisson(uri, resources));
            case SPRING -> spring(uri, resources, RedisLockType.SPIN_LOCK);
            case SPRING_PUBSUB -> spring(uri, resources, RedisLockType.PUB_SUB_LOCK);
            case SETNX -> new SetNxLock(uri, resources);
            case IN_JVM ->
                LockClient.ofJavaLock(
                        claim -> JVM_LOCKS.computeIfAbsent(claim.name(), name -> new ReentrantLock(true)));
        };
    }

    public static RedissonClient redisson(String uri, Resources resources) {
        Config config = new Config();
        config.useSingleServer().setAddress(uri);
        RedissonClient client = Redisson.create(config);
        resources.onClose(client::shutdown);
        return client;
    }

    private static LockClient redisson(String uri, Resources resources, BiFunction<RedissonClient, Claim, Lock> locks) {
        RedissonClient client = redisson(uri, resources);
        return LockClient.ofJavaLock(claim -> locks.apply(client, claim));
    }

    private static LockClient baton(String uri, Resources resources, BiFunction<Baton, Claim, NamedLock> locks) {
        Baton baton = resources.add(Baton.connect(uri));
        return LockClient.ofBaton(claim -> locks.apply(baton, claim));
    }

    private static LockClient batonCloseAsync(Baton baton) {
        Unawaited releases = new Unawaited();
        return claim -> {
            Lease lease = baton.lock(claim.name()).acquire(MAX_WAIT);
            return () -> releases.watch(lease.closeAsync());
        };
    }

    private static LockClient redissonUnlockAsync(RedissonClient client) {
        Unawaited releases = new Unawaited();
        return claim -> {
            RLock lock = client.getLock(claim.name());
            LockClient.requireAcquired(lock.tryLock(MAX_WAIT.toSeconds(), SECONDS));
            return () -> releases.watch(lock.unlockAsync());
        };
    }

    private static LockClient redissonFenced(RedissonClient client) {
        return claim -> {
            var lock = client.getFencedLock(claim.name());
            LockClient.requireAcquired(lock.tryLockAndGetToken(MAX_WAIT.toSeconds(), SECONDS) != null);
            return lock::unlock;
        };
    }

    private static LockClient redissonExpirable(RedissonClient client) {
        RPermitExpirableSemaphore semaphore = client.getPermitExpirableSemaphore("permits");
        semaphore.trySetPermits(LockLoad.PERMITS);
        return claim -> {
            String permit = semaphore.tryAcquire(MAX_WAIT.toSeconds(), PERMIT_LEASE_SECONDS, SECONDS);
            LockClient.requireAcquired(permit != null);
            return () -> semaphore.release(permit);
        };
    }

    private static LockClient redissonSemaphore(RedissonClient client) {
        RSemaphore semaphore = client.getSemaphore("permits");
        semaphore.trySetPermits(LockLoad.PERMITS);
        return claim -> {
            LockClient.requireAcquired(semaphore.tryAcquire(MAX_WAIT));
            return semaphore::release;
        };
    }

    private static LockClient spring(String uri, Resources resources, RedisLockType type) {
        var connections = new LettuceConnectionFactory(LettuceConnectionFactory.createRedisConfiguration(uri));
        connections.start();
        resources.onClose(connections::destroy);
        RedisLockRegistry registry = new RedisLockRegistry(connections, "spring");
        registry.setRedisLockType(type);
        resources.onClose(registry::destroy);
        return LockClient.ofJavaLock(claim -> registry.obtain(claim.name()));
    }

    /** Makes the failure of a release that nobody waits for fail a later cycle. */
    private static final class Unawaited {
        private final AtomicReference<Throwable> failure = new AtomicReference<>();

        void watch(CompletionStage<?> release) {
            var unused = release.whenComplete((nothing, thrown) -> failure.compareAndSet(null, thrown));
            if (failure.get() != null) {
                throw new IllegalStateException("A release failed", failure.get());
            }
        }
    }
}
