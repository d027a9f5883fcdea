package dev.baton.bench.locks;

import static dev.baton.bench.locks.LockClient.MAX_WAIT;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.NamedLock;
import dev.baton.bench.Contender;
import dev.baton.bench.Resources;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RReadWriteLock;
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
    IN_JVM,
    /** No lock at all, but one bare round trip to enter and one to leave: the limit for a lone caller on Lettuce. */
    TWO_PINGS,
    SCRIPT_ON_JEDIS;

    private static final long WATCHDOG = -1;
    private static final Map<String, Lock> JVM_LOCKS = new ConcurrentHashMap<>();

    boolean isBaton() {
        return name().startsWith("BATON");
    }

    Contender.Role role() {
        return switch (this) {
            case BATON_CLOSE_ASYNC, REDISSON_UNLOCK_ASYNC, IN_JVM, TWO_PINGS, SCRIPT_ON_JEDIS -> Contender.Role.NONE;
            default -> isBaton() ? Contender.Role.BATON : Contender.Role.PEER;
        };
    }

    boolean hasAsyncInterface() {
        return this != SPRING && this != SPRING_PUBSUB;
    }

    LockClient connect(String uri, Resources resources) {
        return switch (this) {
            case BATON, BATON_FAIR, BATON_READ_WRITE, BATON_ALL, BATON_SEMAPHORE ->
                LockClient.ofBaton(batonLocks(uri, resources));
            case BATON_CLOSE_ASYNC -> batonCloseAsync(resources.add(Baton.connect(uri)));
            case REDISSON, REDISSON_FAIR, REDISSON_READ_WRITE, REDISSON_MULTI ->
                LockClient.ofJavaLock(redissonLocks(uri, resources));
            case REDISSON_UNLOCK_ASYNC -> redissonUnlockAsync(redisson(uri, resources));
            case REDISSON_FENCED -> redissonFenced(redisson(uri, resources));
            case REDISSON_EXPIRABLE -> new RedissonSemaphores(redisson(uri, resources))::expirable;
            case REDISSON_SEMAPHORE -> new RedissonSemaphores(redisson(uri, resources))::plain;
            case SPRING -> spring(uri, resources, RedisLockType.SPIN_LOCK);
            case SPRING_PUBSUB -> spring(uri, resources, RedisLockType.PUB_SUB_LOCK);
            case SETNX -> new SetNxLock(uri, resources);
            case SCRIPT_ON_JEDIS -> new ScriptOnJedis(uri, resources);
            case IN_JVM ->
                LockClient.ofJavaLock(
                        claim -> JVM_LOCKS.computeIfAbsent(claim.name(), name -> new ReentrantLock(true)));
            case TWO_PINGS ->
                twoPings(resources.add(RedisClient.create(uri)).connect().sync());
        };
    }

    AsyncLockClient connectAsync(String uri, Resources resources) {
        if (isBaton()) {
            Function<Claim, NamedLock> locks = batonLocks(uri, resources);
            return (claim, caller) -> locks.apply(claim).acquireAsync(MAX_WAIT).thenApply(lease -> lease::closeAsync);
        }
        return switch (this) {
            case REDISSON_EXPIRABLE -> new RedissonSemaphores(redisson(uri, resources))::expirableAsync;
            case REDISSON_SEMAPHORE -> new RedissonSemaphores(redisson(uri, resources))::plainAsync;
            case SETNX -> new SetNxLock(uri, resources)::lockAsync;
            default -> redissonAsync(redissonLocks(uri, resources));
        };
    }

    Function<Claim, NamedLock> batonLocks(String uri, Resources resources) {
        Baton baton = resources.add(Baton.connect(uri));
        return claim -> switch (this) {
            case BATON_FAIR -> baton.fairLock(claim.name());
            case BATON_ALL -> baton.lockAll(claim.names());
            case BATON_SEMAPHORE -> baton.semaphore(claim.name(), LockLoad.PERMITS);
            default -> claim.shared() ? baton.readLock(claim.name()) : baton.lock(claim.name());
        };
    }

    private Function<Claim, RLock> redissonLocks(String uri, Resources resources) {
        RedissonClient client = redisson(uri, resources);
        return claim -> switch (this) {
            case REDISSON_FAIR -> client.getFairLock(claim.name());
            case REDISSON_READ_WRITE -> {
                RReadWriteLock lock = client.getReadWriteLock(claim.name());
                yield claim.shared() ? lock.readLock() : lock.writeLock();
            }
            case REDISSON_MULTI ->
                client.getMultiLock(claim.names().stream().map(client::getLock).toArray(RLock[]::new));
            default -> client.getLock(claim.name());
        };
    }

    public static RedissonClient redisson(String uri, Resources resources) {
        Config config = new Config();
        config.useSingleServer().setAddress(uri);
        RedissonClient client = Redisson.create(config);
        resources.onClose(client::shutdown);
        return client;
    }

    public static LettuceConnectionFactory springConnections(String uri, Resources resources) {
        var connections = new LettuceConnectionFactory(LettuceConnectionFactory.createRedisConfiguration(uri));
        connections.start();
        resources.onClose(connections::destroy);
        return connections;
    }

    private static AsyncLockClient redissonAsync(Function<Claim, RLock> locks) {
        return (claim, caller) -> {
            RLock lock = locks.apply(claim);
            return lock.tryLockAsync(MAX_WAIT.toSeconds(), WATCHDOG, SECONDS, caller)
                    .thenApply(acquired -> AsyncLockClient.granted(acquired, () -> lock.unlockAsync(caller)));
        };
    }

    private static LockClient twoPings(RedisCommands<String, String> redis) {
        return claim -> {
            redis.ping();
            return redis::ping;
        };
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

    private static LockClient spring(String uri, Resources resources, RedisLockType type) {
        RedisLockRegistry registry = new RedisLockRegistry(springConnections(uri, resources), "spring");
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
