package dev.baton.redisson;

import static dev.baton.redisson.Clients.LONG_WATCHDOG;
import static dev.baton.redisson.Clients.WAIT;
import static dev.baton.redisson.Clients.await;
import static dev.baton.redisson.Clients.lock;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.LockUnavailableException;
import dev.baton.test.RedisSentinel;
import dev.baton.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** The Redisson engine and the bridge on a primary with one replica. Each kind of lock has its kind for a name. */
class SentinelTest {

    static final List<String> KINDS = List.of("lock", "fair", "read", "permit");

    final RedisSentinel group = RedisSentinel.start(1);
    final RedisServer primary = group.primary();
    RedissonClient client;

    @AfterEach
    void disconnect() {
        try (group) {
            client.shutdown();
        }
    }

    @Test
    void holdersKeepTheirLocksAndWaitersTheirTurnWhenThePrimaryDies() {
        try (Baton baton = Clients.onRedisson(connect(LONG_WATCHDOG))) {
            holdersKeepTheirLocksAcross(baton, () -> {
                primary.stop();
                group.awaitNewPrimary(primary);
            });
        }
    }

    @Test
    void bridgeKeepsBothLocksWhenTheOldPrimaryStaysWritable() {
        try (Baton bridge = Clients.bridge(connect(LONG_WATCHDOG), group.uri())) {
            holdersKeepTheirLocksAcross(bridge, group::failover);
        }
    }

    @Test
    void nothingCountsThatAFailoverWouldForget() {
        try (Baton baton = Clients.onRedisson(connect(Duration.ofSeconds(2)))) {
            List<Lease> holders = KINDS.stream()
                    .map(kind -> lock(baton, kind, kind).acquire(WAIT))
                    .toList();

            group.replicas().get(0).pause();

            assertThatThrownBy(() -> baton.readLock("other").acquire(Duration.ZERO))
                    .isInstanceOf(LockUnavailableException.class);
            await().until(() -> holders.stream().noneMatch(Lease::isHeld));
        }
    }

    private void holdersKeepTheirLocksAcross(Baton baton, Runnable failover) {
        List<Lease> holders = KINDS.stream()
                .map(kind -> lock(baton, kind, kind).acquire(WAIT))
                .toList();
        List<CompletableFuture<Lease>> rivals = KINDS.stream()
                .map(kind ->
                        lock(baton, kind.equals("read") ? "lock" : kind, kind).acquireAsync(Duration.ofMinutes(2)))
                .toList();
        await().until(() ->
                primary.command("LLEN", "redisson_lock_queue:{fair}").equals("1"));

        failover.run();

        RedisServer heir = group.primary();
        await().ignoreExceptions().until(() -> {
            client.getBucket("follows").set(true);
            return !heir.keys("follows").isEmpty();
        });
        for (int i = 0; i < KINDS.size(); i++) {
            Lease holder = holders.get(i);
            await().ignoreExceptionsInstanceOf(LockUnavailableException.class).untilAsserted(holder::verify);
            assertThat(rivals.get(i)).as(holder.name()).isNotDone();
            holder.close();
            assertThat(rivals.get(i)).as(holder.name()).succeedsWithin(WAIT);
            try (Lease next = rivals.get(i).join()) {
                assertThat(next.token()).isGreaterThan(holder.token());
            }
        }
    }

    private RedissonClient connect(Duration watchdog) {
        Config config = new Config().setNettyThreads(2).setThreads(2).setLockWatchdogTimeout(watchdog.toMillis());
        config.useSentinelServers()
                .setMasterName(RedisSentinel.NAME)
                .addSentinelAddress(
                        group.sentinels().stream().map(RedisServer::uri).toArray(String[]::new))
                .setScanInterval(200)
                .setMasterConnectionMinimumIdleSize(1)
                .setSlaveConnectionMinimumIdleSize(1);
        client = Redisson.create(config);
        return client;
    }
}
