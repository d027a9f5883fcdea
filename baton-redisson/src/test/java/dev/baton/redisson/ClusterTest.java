package dev.baton.redisson;

import static dev.baton.redisson.Clients.WAIT;
import static dev.baton.redisson.Clients.await;
import static dev.baton.redisson.Clients.isFree;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.NamedLock;
import dev.baton.test.RedisCluster;
import dev.baton.test.RedisServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

class ClusterTest {

    @Test
    void theBridgeTakesEveryKindAndWakesOldCodeAcrossNodes() throws Exception {
        try (RedisCluster cluster = RedisCluster.start(2, 0)) {
            Config config = new Config().setNettyThreads(2).setLockWatchdogTimeout(Clients.LONG_WATCHDOG.toMillis());
            config.useClusterServers()
                    .addNodeAddress(cluster.uris())
                    .setMasterConnectionMinimumIdleSize(1)
                    .setSlaveConnectionMinimumIdleSize(1);
            RedissonClient client = Redisson.create(config);
            try (Baton bridge = Baton.builder()
                    .cluster(cluster.uris())
                    .engine(RedissonEngines.bridge(client))
                    .build()) {
                for (String name : List.of("a", "b", "{c}:d")) {
                    for (NamedLock lock : List.of(bridge.lock(name), bridge.fairLock(name), bridge.readLock(name))) {
                        Lease lease = lock.acquire(WAIT);
                        var waiter = client.getLock(name).tryLockAsync(40, -1, SECONDS, 7);
                        await().until(() -> cluster.nodes().stream().anyMatch(node -> isAwaitedOn(node, name)));
                        lease.verify();
                        assertThat(waiter.isDone()).isFalse();

                        lease.close();

                        assertThat(waiter.get(20, SECONDS)).isTrue();
                        client.getLock(name).unlockAsync(7).get();
                    }
                    assertThat(isFree(bridge.semaphore(name + ":permits", 1))).isTrue();
                }
            } finally {
                client.shutdown();
            }
        }
    }

    /** Redisson uses sharded channels where the server has them. */
    private static boolean isAwaitedOn(RedisServer node, String name) {
        boolean sharded = !node.command("COMMAND", "INFO", "SPUBLISH").isEmpty();
        return node.command("PUBSUB", sharded ? "SHARDCHANNELS" : "CHANNELS")
                .contains(name.contains("{") ? name : "{" + name + "}");
    }
}
