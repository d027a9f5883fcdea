package dev.baton.test;

import io.lettuce.core.RedisException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** What {@link RedisSentinel} and {@link RedisCluster} share: servers that replicate, and waiting for them to agree. */
final class Replication {

    /** How long a server may be silent before its peers call it dead. */
    static final Duration DOWN_AFTER = Duration.ofMillis(1500);

    private static final int POLL_MILLIS = 20;

    private Replication() {}

    /** Starts a data server whose replicas sync at once. Its configuration file keeps its role over a restart. */
    static RedisServer startServer(String... configLines) {
        List<String> config = new ArrayList<>(List.of("repl-diskless-sync no", "repl-ping-replica-period 1"));
        config.addAll(List.of(configLines));
        return RedisServer.startWithConfig(config);
    }

    /** Returns the servers that are neither stopped nor paused. */
    static List<RedisServer> answering(List<RedisServer> servers) {
        return servers.stream().filter(RedisServer::answers).toList();
    }

    static RedisServer onPort(List<RedisServer> servers, int port) {
        return servers.stream()
                .filter(server -> server.port() == port)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("None of these servers has port " + port));
    }

    static boolean isPrimary(RedisServer server) {
        return server.command("ROLE").startsWith("master");
    }

    /** Tells whether both ends report that the replica has synced and follows the primary. */
    static boolean follows(RedisServer replica, RedisServer primary) {
        return replica.command("ROLE").contains("\n" + primary.port() + "\nconnected\n")
                && primary.command("INFO", "replication").contains("port=" + replica.port() + ",state=online");
    }

    /** Polls a condition. An error reply or a dropped connection, both usual in a failover, counts as "not yet". */
    static void await(String what, List<RedisServer> servers, BooleanSupplier condition) {
        long deadline = System.nanoTime() + OwnedProcess.PATIENCE.toNanos();
        RedisException lastError = null;
        do {
            try {
                if (condition.getAsBoolean()) {
                    return;
                }
            } catch (RedisException e) {
                lastError = e;
            }
            Unchecked.run(() -> Thread.sleep(POLL_MILLIS));
        } while (System.nanoTime() - deadline < 0);
        String logs = servers.stream().map(Replication::lastLines).collect(Collectors.joining("\n"));
        throw new IllegalStateException(
                "Waited " + OwnedProcess.PATIENCE.toSeconds() + " s in vain for " + what + ".\n" + logs, lastError);
    }

    private static String lastLines(RedisServer server) {
        List<String> lines = server.log().lines().toList();
        return "Port " + server.port() + ":\n"
                + String.join("\n", lines.subList(Math.max(0, lines.size() - 12), lines.size()));
    }
}
