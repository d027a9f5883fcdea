package dev.baton.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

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

/**
 * Reads {@code CLUSTER SLOTS} from one node, and moves on to the next node that it knows of when that one fails or
 * cannot serve. The reply leaves out a replica only once most primaries agree that it is down.
 */
final class ClusterDiscovery implements Discovery {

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
                .thenCompose(open -> open.async()
                        .clusterSlots()
                        .toCompletableFuture()
                        .orTimeout(ANSWER_MILLIS, TimeUnit.MILLISECONDS))
                .thenApply(ranges -> primaries(source, ranges))
                .exceptionallyCompose(failure -> {
                    doubt();
                    return nodesLeft > 1 ? discover(nodesLeft - 1) : CompletableFuture.failedFuture(failure);
                });
    }

    /** Each range is its first slot, its last slot, its primary, and its replicas. */
    private synchronized List<Primary> primaries(RedisURI source, List<Object> ranges) {
        Map<String, RedisURI> nodes = new LinkedHashMap<>();
        seeds.forEach(seed -> nodes.put(Router.address(seed), seed));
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
            servers.forEach(server -> nodes.put(Router.address(server), server));
            primaries.add(new Primary(servers.get(0), servers.size() > 1));
        }
        known = List.copyOf(nodes.values());
        return primaries;
    }

    /** A node that gives no host is reached at the host that answered. */
    private static RedisURI uri(RedisURI source, List<?> server) {
        String host =
                server.get(0) instanceof byte[] text && text.length > 0 ? new String(text, UTF_8) : source.getHost();
        return Dialer.at(source, host, ((Long) server.get(1)).intValue());
    }
}
