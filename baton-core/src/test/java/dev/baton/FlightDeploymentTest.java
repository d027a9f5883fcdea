package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.test.RedisCluster;
import dev.baton.test.RedisSentinel;
import dev.baton.test.RedisServer;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Loads while their data moves to another server. */
class FlightDeploymentTest extends FlightFixture {

    @Test
    void valueIsBuiltOnceAcrossASentinelFailover() {
        RedisSentinel group = closeLater(RedisSentinel.start(1));
        RedisServer old = group.primary();

        builtOnceAcross(builder -> builder.uri(group.uri()), old, () -> {
            old.stop();
            group.awaitNewPrimary(old);
        });
    }

    @Test
    void valueIsBuiltOnceAcrossASlotMigration() {
        RedisCluster cluster = closeLater(RedisCluster.start(2, 0));
        RedisServer source = cluster.primaryOf(key(LOAD_LOCK));
        RedisServer target = cluster.primaries().get(1 - cluster.primaries().indexOf(source));

        builtOnceAcross(
                builder -> builder.cluster(cluster.uris()), source, () -> cluster.migrateSlot(key(LOAD_LOCK), target));
    }

    @Test
    void missWaitsOutAPrimaryThatCannotTakeWritesYet() {
        SharedValues<String> values = reports(connect());
        redis.command("CONFIG", "SET", "min-replicas-to-write", "1");
        CompletableFuture<String> call = values.getAsync(KEY, loads("built"));
        await().until(() -> call.isDone() || calls("evalsha") > 5);

        redis.command("CONFIG", "SET", "min-replicas-to-write", "0");

        assertThat(get(call)).isEqualTo("built");
    }

    private void builtOnceAcross(UnaryOperator<BatonBuilder> address, RedisServer primary, Runnable event) {
        SharedValues<String> loading = reports(connect(address));
        SharedValues<String> following = reports(connect(address));
        Gate load = new Gate();
        CompletableFuture<String> loader = load.enter(loading);
        CompletableFuture<String> follower = following.getAsync(KEY, loads("second build"));
        await().until(() -> primary.command("TYPE", key(LOAD_LOCK)).equals("hash"));

        event.run();
        load.result.complete("first build");

        assertThat(get(loader)).isEqualTo("first build");
        assertThat(get(follower)).isEqualTo("first build");
        following.evict(KEY);
        assertThat(loading.get(KEY, () -> "after eviction")).isEqualTo("after eviction");
    }
}
