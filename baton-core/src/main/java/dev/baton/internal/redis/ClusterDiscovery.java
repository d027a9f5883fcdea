package dev.baton.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.internal.RedisAddress;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.SlotHash;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code CLUSTER SLOTS} from one node, and moves on to the next node that it knows of when that one fails or
 * cannot serve. The reply leaves out a replica until it has synced, and once most primaries agree that it is down.
 */
final class ClusterDiscovery implements Discovery {

    /** How long a node gets while there is another to ask. */
    private static final long ANSWER_MILLIS = 500;

    private final Dialer dialer;
    private final List<RedisURI> seeds;
    private final Keyspace keyspace;
    private List<RedisURI> known;
    private int turn;
    private RedisURI asked;
    private Redial<StatefulRedisConnection<byte[], byte[]>> connection;

    ClusterDiscovery(Dialer dialer, List<RedisURI> seeds, Keyspace keyspace) {
        this.dialer = dialer;
        this.seeds = seeds;
        this.keyspace = keyspace;
        this.known = seeds;
        this.asked = seeds.get(0);
        this.connection = dialer.commands(asked);
    }

    @Override
    public CompletableFuture<List<Primary>> discover() {
        return discover(known.size());
    }

    @Override
    public synchronized void doubt() {
        connection.close();
        asked = known.get(++turn % known.size());
        connection = dialer.commands(asked);
    }

    private synchronized CompletableFuture<List<Primary>> discover(int nodesLeft) {
        RedisURI source = asked;
        return connection
                .get()
                .thenCompose(open -> {
                    CompletableFuture<List<Object>> ranges =
                            open.async().clusterSlots().toCompletableFuture();
                    return nodesLeft > 1 ? ranges.orTimeout(ANSWER_MILLIS, TimeUnit.MILLISECONDS) : ranges;
                })
                .thenApply(ranges -> primaries(source, ranges))
                .exceptionallyCompose(failure -> {
                    doubt();
                    return nodesLeft > 1 ? discover(nodesLeft - 1) : CompletableFuture.failedFuture(failure);
                });
    }

    /** Each range is its first slot, its last slot, its primary, and its replicas. */
    private synchronized List<Primary> primaries(RedisURI source, List<Object> ranges) {
        Map<String, RedisURI> nodes = new LinkedHashMap<>();
        seeds.forEach(seed -> nodes.put(RedisAddress.of(seed), seed));
        List<Primary> primaries = new ArrayList<>();
        for (int lane = 0; lane < Keyspace.LANES; lane++) {
            int slot = SlotHash.getSlot(keyspace.name(lane, ""));
            List<?> range = ranges.stream()
                    .<List<?>>map(each -> (List<?>) each)
                    .filter(each -> (Long) each.get(0) <= slot && slot <= (Long) each.get(1))
                    .findFirst()
                    .orElseThrow(() -> new RedisException("No node of the cluster serves slot " + slot));
            List<RedisURI> servers = range.subList(2, range.size()).stream()
                    .map(server -> uri(source, (List<?>) server))
                    .toList();
            servers.forEach(server -> nodes.put(RedisAddress.of(server), server));
            primaries.add(new Primary(servers.get(0), servers.size() > 1));
        }
        known = List.copyOf(nodes.values());
        return primaries;
    }

    /**
     * Reads an endpoint, a port, an id and, from Redis 7, pairs of further addresses. No endpoint means the host that
     * answered. A node that should announce a host name and has none says "?", and gives its IP among the pairs.
     */
    static RedisURI uri(RedisURI source, List<?> server) {
        String host = text(server.get(0));
        if (host.equals("?")) {
            List<String> pairs = ((List<?>) server.get(3))
                    .stream().map(ClusterDiscovery::text).toList();
            host = pairs.contains("ip") ? pairs.get(pairs.indexOf("ip") + 1) : "";
        }
        return Dialer.at(source, host.isEmpty() ? source.getHost() : host, ((Long) server.get(1)).intValue());
    }

    private static String text(@Nullable Object value) {
        return value instanceof byte[] bytes ? new String(bytes, UTF_8) : "";
    }
}
