package dev.baton.bench.soak;

import dev.baton.test.RedisCluster;
import dev.baton.test.RedisSentinel;
import dev.baton.test.RedisServer;
import dev.baton.test.SlotMigration;
import java.util.List;
import java.util.stream.Stream;

/** The running servers of a {@link Topology}. Where there are several primaries, a key picks one. */
interface Deployment extends AutoCloseable {

    /** Returns where a client starts: the server, the sentinels or the nodes. */
    List<RedisServer> seeds();

    /** Returns everything that a client may connect to. */
    default List<RedisServer> servers() {
        return seeds();
    }

    RedisServer primary(String key);

    default List<RedisServer> replicas(String key) {
        return List.of();
    }

    default void failover(String key) {
        throw new UnsupportedOperationException("There is no replica");
    }

    /** Tells whether any sentinel or node names this replica as a primary by now. */
    default boolean announces(RedisServer replica) {
        return false;
    }

    /** Waits until every sentinel or node names another primary. */
    default void awaitSuccessor(String key, RedisServer old) {
        throw new UnsupportedOperationException("There is no replica");
    }

    /** Starts to move a slot that is in use away from the key's primary, and moves one of its keys. */
    default SlotMigration beginMigration(String key) {
        throw new UnsupportedOperationException("There are no slots");
    }

    void awaitHealthy();

    @Override
    void close();

    final class Single implements Deployment {
        private final RedisServer server = RedisServer.start();

        @Override
        public List<RedisServer> seeds() {
            return List.of(server);
        }

        @Override
        public RedisServer primary(String key) {
            return server;
        }

        @Override
        public void awaitHealthy() {
            server.command("PING");
        }

        @Override
        public void close() {
            server.close();
        }
    }

    final class Sentinel implements Deployment {
        private final RedisSentinel group = RedisSentinel.start(1);

        @Override
        public List<RedisServer> seeds() {
            return group.sentinels();
        }

        @Override
        public List<RedisServer> servers() {
            return Stream.concat(seeds().stream(), group.servers().stream()).toList();
        }

        @Override
        public RedisServer primary(String key) {
            return group.primary();
        }

        @Override
        public List<RedisServer> replicas(String key) {
            return group.replicas();
        }

        @Override
        public void failover(String key) {
            group.failover();
        }

        @Override
        public boolean announces(RedisServer replica) {
            return seeds().stream()
                    .map(sentinel -> sentinel.command("SENTINEL", "GET-MASTER-ADDR-BY-NAME", RedisSentinel.NAME))
                    .anyMatch(address -> address.endsWith("\n" + replica.port()));
        }

        @Override
        public void awaitSuccessor(String key, RedisServer old) {
            group.awaitNewPrimary(old);
        }

        @Override
        public void awaitHealthy() {
            group.awaitHealthy();
        }

        @Override
        public void close() {
            group.close();
        }
    }

    final class Cluster implements Deployment {
        private final RedisCluster cluster = RedisCluster.start(3, 1);

        @Override
        public List<RedisServer> seeds() {
            return cluster.nodes();
        }

        @Override
        public RedisServer primary(String key) {
            return cluster.primaryOf(key);
        }

        @Override
        public List<RedisServer> replicas(String key) {
            return cluster.replicasOf(primary(key));
        }

        @Override
        public void failover(String key) {
            cluster.failover(primary(key));
        }

        @Override
        public boolean announces(RedisServer replica) {
            return replica.command("ROLE").startsWith("master");
        }

        @Override
        public void awaitSuccessor(String key, RedisServer old) {
            cluster.awaitNewPrimary(key, old);
        }

        @Override
        public SlotMigration beginMigration(String key) {
            RedisServer source = primary(key);
            String found = source.command("RANDOMKEY");
            String moving = found.isEmpty() ? key : found;
            List<RedisServer> primaries = cluster.primaries();
            RedisServer target = primaries.get((primaries.indexOf(source) + 1) % primaries.size());
            SlotMigration migration = cluster.beginMigration(moving, target);
            migration.moveKey(moving);
            return migration;
        }

        @Override
        public void awaitHealthy() {
            cluster.awaitHealthy();
        }

        @Override
        public void close() {
            cluster.close();
        }
    }
}
