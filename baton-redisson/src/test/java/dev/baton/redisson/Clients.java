package dev.baton.redisson;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.NamedLock;
import dev.baton.test.RedisServer;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** One Redis, with Baton on one Redisson client and hand-written code on another. */
final class Clients {

    static final Duration WAIT = Duration.ofSeconds(20);

    /** Longer than any wait, so that a waiter which is never woken fails its test. */
    static final Duration LONG_WATCHDOG = Duration.ofMinutes(1);

    static final RedisServer REDIS = RedisServer.start();
    static final RedissonClient OLD_CODE = client(REDIS.uri(), LONG_WATCHDOG);
    static final RedissonClient CLIENT = client(REDIS.uri(), LONG_WATCHDOG);
    static final Baton BATON = onRedisson(CLIENT);

    private Clients() {}

    static Config config(String uri, Duration watchdog) {
        Config config = new Config().setNettyThreads(2).setThreads(2).setLockWatchdogTimeout(watchdog.toMillis());
        config.useSingleServer().setAddress(uri).setConnectionMinimumIdleSize(1).setConnectionPoolSize(8);
        return config;
    }

    static RedissonClient client(String uri, Duration watchdog) {
        return Redisson.create(config(uri, watchdog));
    }

    static Baton onRedisson(RedissonClient client) {
        return Baton.builder()
                .engine(RedissonEngines.redisson(client))
                .shutdownTimeout(Duration.ZERO)
                .build();
    }

    static Baton bridge(RedissonClient client, String nativeUri) {
        return Baton.builder()
                .uri(nativeUri)
                .engine(RedissonEngines.bridge(client))
                .build();
    }

    static String newName() {
        return UUID.randomUUID().toString();
    }

    static NamedLock lock(Baton baton, String kind, String name) {
        return switch (kind) {
            case "lock" -> baton.lock(name);
            case "fair" -> baton.fairLock(name);
            case "read" -> baton.readLock(name);
            default -> baton.semaphore(name, 1);
        };
    }

    static boolean isFree(NamedLock lock) {
        Optional<Lease> lease = lock.tryAcquire(Duration.ZERO);
        lease.ifPresent(Lease::close);
        return lease.isPresent();
    }

    static long tokenOf(NamedLock lock) {
        try (Lease lease = lock.acquire(WAIT)) {
            return lease.token();
        }
    }

    static void awaitSubscriber(String name) {
        await().until(() ->
                !REDIS.command("PUBSUB", "CHANNELS", "*" + name + "*").isEmpty());
    }

    static ConditionFactory await() {
        return Awaitility.await().atMost(WAIT).pollInterval(Duration.ofMillis(10));
    }
}
