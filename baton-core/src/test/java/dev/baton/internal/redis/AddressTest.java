package dev.baton.internal.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.baton.internal.RedisAddress;
import dev.baton.test.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.codec.ByteArrayCodec;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** Addresses as users write them and as servers announce them. None of the named hosts is dialled. */
class AddressTest {

    @ParameterizedTest
    @CsvSource({
        "redis://my_redis:6380/2, my_redis, 6380",
        "redis://app:p%40ss@my_redis:6380, my_redis, 6380",
        "redis://my_redis, my_redis, 6379",
        "REDISS://cache:6380, cache, 6380",
        "redis://[::1]:6380, [::1], 6380",
        "redis://cache?clientName=app@home, cache, 6379"
    })
    void hostAndPortAreRead(String uri, String host, int port) {
        assertThat(RedisAddress.parse(uri)).returns(host, RedisURI::getHost).returns(port, RedisURI::getPort);
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis://s3cret#1@cache", "redis://s3cret?1@cache", "redis://:s3cret@my_redis:99999"})
    void passwordIsNeverTakenForAHostOrShown(String uri) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RedisAddress.parse(uri))
                .withMessageNotContaining("s3cret");
    }

    @Test
    void descriptionNamesTheServersAndAsksForNoCredentials() {
        RedisURI uri = RedisAddress.parse("redis-sentinel://a:1,b:2#main");
        uri.setCredentialsProvider(() -> Mono.error(new IllegalStateException("The token service is down")));

        assertThat(new RedisAddress(List.of(uri), false)).hasToString("a:1, b:2");
    }

    @Test
    void sentinelsAreNoClusterNodes() {
        List<RedisURI> seeds = List.of(RedisAddress.parse("redis-sentinel://a:1#main"));

        assertThatIllegalArgumentException().isThrownBy(() -> new RedisAddress(seeds, true));
    }

    @Test
    void clusterNodeIsFoundWhateverEndpointItAnnounces() {
        try (RedisServer node = RedisServer.start("--cluster-enabled", "yes", "--cluster-announce-ip", "127.0.0.1");
                RedisClient client = RedisClient.create(node.uri())) {
            assumeFalse(
                    node.command("CONFIG", "GET", "cluster-announce-hostname").isEmpty(), "Redis 6 has only IPs");
            node.command("CLUSTER", "ADDSLOTS", "0");

            assertThat(host(node, client, "ip", "named")).isEqualTo("127.0.0.1");
            assertThat(host(node, client, "hostname", "named")).isEqualTo("named");
            assertThat(host(node, client, "unknown-endpoint", "named")).isEqualTo("balancer");
            assertThat(host(node, client, "hostname", "")).isEqualTo("127.0.0.1");
        }
    }

    private static String host(RedisServer node, RedisClient client, String endpointType, String hostname) {
        node.command(
                "CONFIG",
                "SET",
                "cluster-preferred-endpoint-type",
                endpointType,
                "cluster-announce-hostname",
                hostname);
        List<?> range = (List<?>)
                client.connect(ByteArrayCodec.INSTANCE).sync().clusterSlots().get(0);
        return ClusterDiscovery.uri(RedisURI.create("balancer", 1), (List<?>) range.get(2))
                .getHost();
    }
}
