package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.test.FaultProxy;
import dev.baton.test.RedisCluster;
import dev.baton.test.RedisServer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ClusterTest extends LockFixture {

    @Test
    void locksSpreadOverThePrimariesAndWakeUpsStayInTheirShard() {
        RedisCluster cluster = closeLater(RedisCluster.start(3, 0));
        Baton fromOneSeed = connect(builder -> builder.cluster(cluster.uris()[0]));

        Deployments.everythingWorks(fromOneSeed, connect(cluster));

        for (RedisServer primary : cluster.primaries()) {
            boolean sharded = Deployments.hasShardedChannels(primary);
            assertThat(primary.keys("*:token")).hasSizeBetween(5, 6);
            assertThat(primary.command("PUBSUB", sharded ? "SHARDCHANNELS" : "CHANNELS")
                            .lines())
                    .hasSizeBetween(10, 12);
            assertThat(Deployments.calls(primary, sharded ? "spublish" : "publish"))
                    .isPositive();
            assertThat(Deployments.calls(primary, sharded ? "publish" : "spublish"))
                    .isZero();
            assertThat(Deployments.calls(primary, "wait")).isZero();
        }
    }

    @Test
    void holderKeepsItsLockAcrossAFailoverAndThenACrash() {
        RedisCluster cluster = closeLater(RedisCluster.start(3, 1));
        Baton holding = connect(cluster);
        Baton waiting = connect(cluster);
        RedisServer first = cluster.primaryOf(key(NAME));

        Deployments.holderKeepsItsLockAcross(holding, waiting, first, () -> cluster.failover(first));

        assertThat(Deployments.calls(first, "wait")).isPositive();
        cluster.awaitHealthy();
        RedisServer second = cluster.primaryOf(key(NAME));
        Deployments.holderKeepsItsLockAcross(holding, waiting, second, () -> {
            second.stop();
            cluster.awaitNewPrimary(key(NAME), second);
        });
    }

    @Test
    void holderKeepsItsLockWhileItsSlotMigratesAndRetriesAreBounded() {
        RedisCluster cluster = closeLater(RedisCluster.start(2, 0));
        RedisServer source = cluster.primaryOf(key(NAME));
        RedisServer target = cluster.primaries().get(1 - cluster.primaries().indexOf(source));
        Baton waiting = connect(cluster);
        Lease holder = connect(cluster).lock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> rival = waiting.lock(NAME).acquireAsync(LONG_LEASE);
        await().until(() -> source.command("TYPE", key(NAME)).equals("hash"));

        var migration = cluster.beginMigration(key(NAME), target);
        holder.verify();
        migration.moveKey(key(NAME));
        holder.verify();
        long commandsBefore = commands(source) + commands(target);
        long start = System.nanoTime();
        assertThatThrownBy(() -> waiting.fairLock(NAME).acquire(Duration.ofSeconds(1)))
                .isInstanceOf(LockUnavailableException.class);
        assertThat(commands(source) + commands(target) - commandsBefore)
                .isLessThan(since(start).toMillis() / 2);
        migration.moveKeys();
        holder.verify();
        migration.finish();

        holder.verify();
        assertThat(rival).isNotDone();
        holder.close();
        try (Lease next = get(rival)) {
            assertThat(next.token()).isGreaterThan(holder.token());
        }
        String channels = Deployments.hasShardedChannels(target) ? "SHARDCHANNELS" : "CHANNELS";
        await().until(() ->
                target.command("PUBSUB", channels, "baton:{895}:*").lines().count() == 2);
    }

    @Test
    void everythingWorksBehindOneEndpointThatEnforcesSlots() {
        RedisCluster endpoint = closeLater(RedisCluster.start(1, 0));
        String uri = endpoint.uris()[0];

        Deployments.everythingWorks(connect(builder -> builder.uri(uri)), connect(builder -> builder.uri(uri)));

        // Such an endpoint would refuse one SUBSCRIBE that names channels of different slots.
        assertThat(Deployments.calls(endpoint.primaries().get(0), "subscribe")).isGreaterThanOrEqualTo(2 * 16);
    }

    @Test
    void onlySeedGetsTheWholeCommandTimeoutToAnswer() {
        RedisServer node = closeLater(RedisCluster.start(1, 0)).primaries().get(0);
        FaultProxy slow = closeLater(FaultProxy.to(node.port()));
        slow.delay(Duration.ofMillis(300));

        assertThat(isFree(connect(builder -> builder.cluster(slow.uri())).lock(NAME)))
                .isTrue();
    }

    @Test
    void plainAddressOfAClusterNodeIsExplained() {
        RedisCluster cluster = closeLater(RedisCluster.start(2, 0));
        RedisServer owner = cluster.primaryOf(key(NAME));
        RedisServer other = cluster.primaries().get(1 - cluster.primaries().indexOf(owner));
        Baton baton = connectUnchecked(builder -> builder.uri(other.uri()));

        assertThatThrownBy(() -> baton.lock(NAME).acquire(PATIENCE))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("is a node of a Redis Cluster");
    }

    /** Counts commands that ran or were redirected. */
    private static long commands(RedisServer server) {
        return server.command("INFO", "stats")
                .lines()
                .filter(line -> line.startsWith("total_commands_processed:") || line.startsWith("total_error_replies:"))
                .mapToLong(line ->
                        Long.parseLong(line.substring(line.indexOf(':') + 1).strip()))
                .sum();
    }

    private Baton connect(RedisCluster cluster) {
        return connect(builder -> builder.cluster(cluster.uris()).commandTimeout(Duration.ofSeconds(5)));
    }
}
