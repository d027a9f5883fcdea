package dev.baton.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisClient;
import org.junit.jupiter.api.Test;

class RedisSentinelTest {

    @Test
    void replacesItsPrimaryOnRequestAndAfterACrash() {
        try (RedisSentinel redis = RedisSentinel.start(1);
                RedisClient client = RedisClient.create(redis.uri())) {
            RedisServer first = redis.primary();
            RedisServer second = redis.replicas().get(0);
            var commands = client.connect().sync();
            commands.set("key", "kept");
            assertThat(commands.waitForReplication(1, 10_000)).isEqualTo(1);

            first.stop();
            assertThat(redis.awaitNewPrimary(first)).isSameAs(second);
            first.restart();
            redis.awaitHealthy();
            assertThat(redis.replicas()).containsExactly(first);

            assertThat(redis.failover()).isSameAs(first);
            assertThat(first.command("ROLE")).startsWith("master");
            assertThat(first.command("GET", "key")).isEqualTo("kept");
        }
    }
}
