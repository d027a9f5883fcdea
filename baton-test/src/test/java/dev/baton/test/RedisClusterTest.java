package dev.baton.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class RedisClusterTest {

    @Test
    void onePrimaryOwnsEverySlotAndEnforcesThem() {
        try (RedisCluster cluster = RedisCluster.start(1, 0)) {
            RedisServer only = cluster.primaryOf("a");

            assertThat(cluster.uris()).containsExactly(only.uri());
            assertThat(only.command("SET", "b", "1")).isEqualTo("OK");
            assertThatThrownBy(() -> only.command("MGET", "a", "b")).hasMessageContaining("CROSSSLOT");
        }
    }

    @Test
    void keysFollowTheirSlotThroughMigrationAndFailover() {
        try (RedisCluster cluster = RedisCluster.start(3, 1)) {
            RedisServer source = cluster.primaryOf("{a}");
            RedisServer target = cluster.primaryOf("{b}");
            source.command("MSET", "{a}1", "one", "{a}2", "two");

            SlotMigration migration = cluster.beginMigration("{a}", target);
            migration.moveKey("{a}1");
            assertThatThrownBy(() -> source.command("GET", "{a}1")).hasMessageStartingWith("ASK");
            assertThat(source.command("GET", "{a}2")).isEqualTo("two");
            migration.finish();
            assertThatThrownBy(() -> source.command("GET", "{a}2")).hasMessageStartingWith("MOVED");

            RedisServer heir = cluster.failover(target);
            assertThat(cluster.primaries()).hasSize(3).contains(heir).doesNotContain(target);
            cluster.awaitHealthy();

            heir.pause();
            assertThat(cluster.awaitNewPrimary("{a}", heir)).isSameAs(target);
            heir.restart();
            cluster.awaitHealthy();
            assertThat(cluster.replicasOf(target)).containsExactly(heir);
            assertThat(target.command("MGET", "{a}1", "{a}2")).isEqualTo("one\ntwo");
        }
    }
}
