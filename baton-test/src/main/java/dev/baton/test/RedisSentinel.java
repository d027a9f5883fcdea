package dev.baton.test;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.lettuce.core.RedisCommandExecutionException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * A primary, its replicas and three sentinels on loopback. The sentinels replace a primary that is silent for 1.5 s.
 * Every wait fails after 60 s with the servers' logs. Stopped and paused servers are not asked.
 */
public final class RedisSentinel implements AutoCloseable {

    /** The name under which the sentinels know the primary. */
    public static final String NAME = "main";

    private static final int SENTINELS = 3;
    private static final int QUORUM = 2;

    private final List<RedisServer> servers = new ArrayList<>();
    private final List<RedisServer> sentinels = new ArrayList<>();

    private RedisSentinel() {}

    /** Starts the servers and waits until a failover could succeed. */
    public static RedisSentinel start(int replicas) {
        if (replicas < 0) {
            throw new IllegalArgumentException("The number of replicas must not be negative, but is " + replicas);
        }
        RedisSentinel group = new RedisSentinel();
        try {
            group.launch(replicas);
            return group;
        } catch (RuntimeException e) {
            group.close();
            throw e;
        }
    }

    /** Returns {@code redis-sentinel://127.0.0.1:<port>,...#main}. */
    public String uri() {
        return sentinels.stream()
                .map(sentinel -> Ports.HOST + ":" + sentinel.port())
                .collect(joining(",", "redis-sentinel://", "#" + NAME));
    }

    public List<RedisServer> sentinels() {
        return List.copyOf(sentinels);
    }

    /** Returns every data server, whatever its role. */
    public List<RedisServer> servers() {
        return List.copyOf(servers);
    }

    /** Returns the primary that most sentinels announce now. */
    public RedisServer primary() {
        Map<RedisServer, Long> votes = announced().collect(groupingBy(server -> server, counting()));
        if (votes.isEmpty()) {
            throw new IllegalStateException("Every sentinel is stopped or paused");
        }
        return Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    /** Returns every data server but the primary, running or not. */
    public List<RedisServer> replicas() {
        RedisServer primary = primary();
        return servers.stream().filter(server -> !server.equals(primary)).toList();
    }

    /**
     * Sends {@code SENTINEL FAILOVER}, and returns the new primary once every sentinel announces it. The old primary
     * stays up and accepts writes, which are lost, until the sentinels make it a replica.
     */
    public RedisServer failover() {
        RedisServer old = primary();
        await(
                "a sentinel to begin a failover",
                () -> Replication.answering(sentinels)
                        .get(0)
                        .command("SENTINEL", "FAILOVER", NAME)
                        .equals("OK"));
        return awaitNewPrimary(old);
    }

    /** Waits until every sentinel announces the same primary, other than this one, and returns it. */
    public RedisServer awaitNewPrimary(RedisServer old) {
        await("a new primary", () -> {
            List<RedisServer> primaries = announced().distinct().toList();
            return primaries.size() == 1 && !primaries.contains(old);
        });
        return primary();
    }

    /** Waits until every running replica follows the primary and every sentinel knows it. Restarts nothing. */
    public void awaitHealthy() {
        await("the replicas to follow the primary", () -> {
            RedisServer primary = primary();
            List<RedisServer> replicas = Replication.answering(replicas());
            return primary.answers()
                    && Replication.isPrimary(primary)
                    && replicas.stream().allMatch(replica -> Replication.follows(replica, primary))
                    && Replication.answering(sentinels).stream()
                            .allMatch(sentinel -> knows(sentinel, primary, replicas));
        });
    }

    /** Kills every server. Closing again does nothing. */
    @Override
    public void close() {
        everyServer().forEach(RedisServer::close);
    }

    private void launch(int replicas) {
        RedisServer primary = Replication.startServer();
        servers.add(primary);
        String address = Ports.HOST + " " + primary.port();
        List<String> config = new ArrayList<>(List.of(
                "sentinel monitor " + NAME + " " + address + " " + QUORUM,
                "sentinel down-after-milliseconds " + NAME + " " + Replication.DOWN_AFTER.toMillis(),
                "sentinel failover-timeout " + NAME + " 3000",
                "sentinel parallel-syncs " + NAME + " " + Math.max(1, replicas)));
        for (int i = 0; i < replicas; i++) {
            RedisServer replica = Replication.startServer("replicaof " + address);
            servers.add(replica);
            config.add("sentinel known-replica " + NAME + " " + Ports.HOST + " " + replica.port());
            // Before Redis 7, a sentinel that finds a replica still syncing may not look again for 10 s.
            await("a replica to sync", () -> Replication.follows(replica, primary));
        }
        for (int i = 0; i < SENTINELS; i++) {
            RedisServer sentinel = RedisServer.startWithConfig(config, "--sentinel");
            sentinels.add(sentinel);
            quicken(sentinel);
        }
        awaitHealthy();
    }

    /** Shortens the sentinel's timers, and keeps a starved one from suspending failovers for 30 s ("tilt"). */
    private static void quicken(RedisServer sentinel) {
        try {
            sentinel.command(
                    "SENTINEL DEBUG info-period 500 publish-period 250 ask-period 250 tilt-period 1000".split(" "));
        } catch (RedisCommandExecutionException beforeRedis7) {
            // The timers are fixed there: everything works, a few seconds later.
        }
    }

    private Stream<RedisServer> announced() {
        return Replication.answering(sentinels).stream()
                .map(sentinel -> sentinel.command("SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME))
                .map(address -> Integer.parseInt(address.substring(address.indexOf('\n') + 1)))
                .map(port -> Replication.onPort(servers, port));
    }

    private static boolean knows(RedisServer sentinel, RedisServer primary, List<RedisServer> replicas) {
        String state = sentinel.command("SENTINEL", "MASTER", NAME);
        List<String> known =
                List.of(sentinel.command("SENTINEL", "REPLICAS", NAME).split("(?m)^name$"));
        return has(state, "port", primary.port())
                && has(state, "flags", "master")
                && has(state, "num-other-sentinels", SENTINELS - 1)
                && replicas.stream()
                        .allMatch(replica -> known.stream()
                                .anyMatch(entry -> has(entry, "port", replica.port())
                                        && has(entry, "flags", "slave")
                                        && has(entry, "master-port", primary.port())
                                        && has(entry, "master-link-status", "ok")));
    }

    private static boolean has(String fields, String name, Object value) {
        return fields.contains("\n" + name + "\n" + value + "\n");
    }

    private void await(String what, BooleanSupplier condition) {
        Replication.await(what, everyServer(), condition);
    }

    private List<RedisServer> everyServer() {
        return Stream.concat(sentinels.stream(), servers.stream()).toList();
    }
}
