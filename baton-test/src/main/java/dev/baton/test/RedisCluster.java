package dev.baton.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.cluster.SlotHash;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A Redis Cluster on loopback. With three primaries or more, a replica replaces a primary that is silent for 1.5 s.
 * Every wait fails after 60 s with the nodes' logs. Stopped and paused nodes are not asked.
 */
public final class RedisCluster implements AutoCloseable {

    /** A node gives up a manual failover after 5 s, as when the others voted too recently to vote again. */
    private static final Duration FAILOVER_RETRY = Duration.ofMillis(5500);

    private final List<RedisServer> nodes = new ArrayList<>();

    private RedisCluster() {}

    /** Starts the nodes, shares the slots evenly among the primaries, and waits until the cluster is healthy. */
    public static RedisCluster start(int primaries, int replicasEach) {
        if (primaries < 1 || replicasEach < 0) {
            throw new IllegalArgumentException("A cluster needs 1 or more primaries and 0 or more replicas each, not "
                    + primaries + " and " + replicasEach);
        }
        RedisCluster cluster = new RedisCluster();
        try {
            cluster.launch(primaries, replicasEach);
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    /** Returns the URI of every node. */
    public String[] uris() {
        return nodes.stream().map(RedisServer::uri).toArray(String[]::new);
    }

    /** Returns every node, whatever its role. */
    public List<RedisServer> nodes() {
        return List.copyOf(nodes);
    }

    /** Returns the nodes that own slots now. */
    public List<RedisServer> primaries() {
        return nodesThat(member -> !member.slots().isEmpty());
    }

    /** Returns the node that owns the key's slot now. */
    public RedisServer primaryOf(String key) {
        return ownerIn(view(), slot(key)).orElseThrow(() -> new IllegalStateException("No node owns the key " + key));
    }

    /** Returns the primary's replicas, running or not. */
    public List<RedisServer> replicasOf(RedisServer primary) {
        String id = view().member(primary)
                .orElseThrow(() -> new IllegalArgumentException(primary.uri() + " is not in this cluster"))
                .id();
        return nodesThat(member -> member.primaryId().equals(id));
    }

    /** Swaps a running primary with one of its replicas, losing no write. Returns that one once every node knows. */
    public RedisServer failover(RedisServer primary) {
        RedisServer heir = Replication.answering(replicasOf(primary)).stream()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(primary.uri() + " has no running replica"));
        AtomicLong nextAttempt = new AtomicLong(System.nanoTime());
        Replication.await("a replica to take over", nodes, () -> {
            if (Replication.isPrimary(heir)) {
                return agree() && replicasOf(heir).contains(primary);
            }
            if (System.nanoTime() - nextAttempt.get() >= 0) {
                heir.command("CLUSTER", "FAILOVER");
                nextAttempt.set(System.nanoTime() + FAILOVER_RETRY.toNanos());
            }
            return false;
        });
        return heir;
    }

    /** Waits until every node names the same owner of the key's slot, other than this one, and returns it. */
    public RedisServer awaitNewPrimary(String key, RedisServer old) {
        awaitOwner(slot(key), owner -> !owner.equals(old));
        return primaryOf(key);
    }

    /** Moves the key's slot, with all its keys, to another primary. */
    public void migrateSlot(String key, RedisServer target) {
        beginMigration(key, target).finish();
    }

    /** Marks the key's slot as migrating to another primary, and moves nothing yet. */
    public SlotMigration beginMigration(String key, RedisServer target) {
        RedisServer source = primaryOf(key);
        if (source.equals(target)) {
            throw new IllegalArgumentException(target.uri() + " owns the key " + key + " already");
        }
        return new SlotMigration(this, slot(key), source, target);
    }

    /** Waits until the running nodes agree, serve every slot, and replicate. Restarts nothing. */
    public void awaitHealthy() {
        Replication.await(
                "a healthy cluster",
                nodes,
                () -> agree()
                        && running().stream().allMatch(this::seesAllSound)
                        && primaries().stream().allMatch(this::isFollowed));
    }

    /** Kills every node. Closing again does nothing. */
    @Override
    public void close() {
        nodes.forEach(RedisServer::close);
    }

    void awaitOwner(int slot, Predicate<RedisServer> wanted) {
        Replication.await("a new owner of slot " + slot, nodes, () -> {
            List<Optional<RedisServer>> owners = running().stream()
                    .map(node -> ownerIn(ClusterView.of(node), slot))
                    .distinct()
                    .toList();
            return owners.size() == 1 && owners.get(0).filter(wanted).isPresent();
        });
    }

    static String id(RedisServer node) {
        return node.command("CLUSTER", "MYID");
    }

    private void launch(int primaries, int replicasEach) {
        for (int i = 0; i < primaries * (1 + replicasEach); i++) {
            RedisServer node = Replication.startServer(
                    "cluster-enabled yes",
                    "cluster-announce-ip " + Ports.HOST,
                    "cluster-node-timeout " + Replication.DOWN_AFTER.toMillis(),
                    "cluster-replica-validity-factor 0",
                    "cluster-allow-replica-migration no");
            nodes.add(node);
            node.command("CLUSTER", "SET-CONFIG-EPOCH", Integer.toString(i + 1));
            if (i < primaries) {
                addSlots(node, SlotHash.SLOT_COUNT * i / primaries, SlotHash.SLOT_COUNT * (i + 1) / primaries);
            }
            for (RedisServer earlier : nodes.subList(0, i)) {
                node.command("CLUSTER", "MEET", Ports.HOST, Integer.toString(earlier.port()));
            }
        }
        Replication.await("the nodes to meet", nodes, this::agree);
        for (int i = primaries; i < nodes.size(); i++) {
            nodes.get(i).command("CLUSTER", "REPLICATE", id(nodes.get(i % primaries)));
        }
        awaitHealthy();
    }

    private static void addSlots(RedisServer node, int from, int to) {
        Stream<String> slots = IntStream.range(from, to).mapToObj(Integer::toString);
        node.command(Stream.concat(Stream.of("CLUSTER", "ADDSLOTS"), slots).toArray(String[]::new));
    }

    private boolean agree() {
        return running().stream()
                        .map(node -> ClusterView.of(node).layout())
                        .distinct()
                        .count()
                == 1;
    }

    /** {@code CLUSTER SLOTS}, which clients read, lists a replica only once it has received something. */
    private boolean seesAllSound(RedisServer node) {
        ClusterView view = ClusterView.of(node);
        List<String> listed = node.command("CLUSTER", "SLOTS").lines().toList();
        return node.command("CLUSTER", "INFO").contains("cluster_state:ok")
                && running().stream()
                        .allMatch(other -> view.member(other)
                                .filter(member -> member.isSound() && listed.contains(member.id()))
                                .isPresent());
    }

    private boolean isFollowed(RedisServer primary) {
        return primary.answers()
                && Replication.answering(replicasOf(primary)).stream()
                        .allMatch(replica -> Replication.follows(replica, primary));
    }

    private List<RedisServer> nodesThat(Predicate<ClusterView.Member> wanted) {
        ClusterView view = view();
        return nodes.stream()
                .filter(node -> view.member(node).filter(wanted).isPresent())
                .toList();
    }

    private Optional<RedisServer> ownerIn(ClusterView view, int slot) {
        return view.ownerOf(slot).map(owner -> Replication.onPort(nodes, owner.port()));
    }

    private ClusterView view() {
        return ClusterView.of(running().stream()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Every node is stopped or paused")));
    }

    private List<RedisServer> running() {
        return Replication.answering(nodes);
    }

    private static int slot(String key) {
        return SlotHash.getSlot(key.getBytes(UTF_8));
    }
}
