package dev.baton.internal.redis;

import static java.lang.System.Logger.Level.WARNING;

import dev.baton.LockUnavailableException;
import dev.baton.internal.RedisAddress;
import dev.baton.internal.Settings;
import dev.baton.internal.Waits;
import io.lettuce.core.RedisURI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Redis as sixteen lanes, whatever the topology. No method blocks, except those that open and close it; futures and
 * listeners run on the I/O thread.
 */
public final class RedisLink implements AutoCloseable {

    private static final System.Logger LOG = System.getLogger("dev.baton.Baton");
    private static final long UPKEEP_MILLIS = 250;
    private static final long LONGEST_ACK_MILLIS = 1000;

    final Dialer dialer;
    final Router router;
    final Sender sender;
    private final Subscriber subscriber;
    private final Keyspace keyspace;
    private final boolean cluster;
    private final Future<?> upkeep;
    private long upkeeps;

    /** Cleared when an endpoint that looks like one server turns out to enforce slots. */
    volatile boolean mixesLanes;

    private RedisLink(RedisAddress address, Settings settings, ScheduledExecutorService timer) {
        cluster = address.cluster();
        mixesLanes = !cluster;
        keyspace = new Keyspace(settings.keyPrefix());
        dialer = new Dialer(settings);
        subscriber = new Subscriber(keyspace, cluster);
        router = new Router(discovery(address), uri -> new Node(dialer, uri, subscriber));
        long patience = Math.min(
                dialer.silenceLimit.toMillis(), settings.commandTimeout().toMillis());
        sender = new Sender(router, address, settings.replicaAcks(), Math.min(patience / 2, LONGEST_ACK_MILLIS));
        upkeep = timer.scheduleWithFixedDelay(this::keepUp, UPKEEP_MILLIS, UPKEEP_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Connects, and waits for the outcome. */
    public static RedisLink open(Settings settings, ScheduledExecutorService timer) {
        RedisAddress address = settings.address();
        if (address == null) {
            throw new IllegalStateException("Baton needs the address of Redis: call uri(..) or cluster(..)");
        }
        RedisLink link = new RedisLink(address, settings, timer);
        try {
            link.router.refresh().thenCompose(routed -> link.connectAll()).join();
        } catch (CompletionException e) {
            String problem = "Cannot connect to Redis at " + address + ": " + RedisErrors.describe(e);
            if (settings.failFast()) {
                link.close();
                throw new LockUnavailableException(problem, e.getCause());
            }
            LOG.log(WARNING, () -> problem + ". Locks are unavailable until it answers.");
        }
        return link;
    }

    public Keyspace keyspace() {
        return keyspace;
    }

    /** Tells whether scripts should publish to sharded channels. */
    public boolean isCluster() {
        return cluster;
    }

    /** Tells whether a write on this lane counts only once replicas have it. */
    public boolean awaitsReplicas(int lane) {
        Router.Route route = router.route(lane);
        return route == null || sender.acksFor(route) > 0;
    }

    /** Returns, in order, one lane for each server that holds locks. */
    public List<Integer> firstLaneOfEachPrimary() {
        Set<@Nullable Node> seen = new HashSet<>();
        List<Integer> lanes = new ArrayList<>();
        for (int lane = 0; lane < Keyspace.LANES; lane++) {
            Router.Route route = router.route(lane);
            if (seen.add(route == null ? null : route.node())) {
                lanes.add(lane);
            }
        }
        return lanes;
    }

    /** Sends one request outside any batch. It fails after about the command timeout. */
    public CompletableFuture<Request.Reply> send(Request request) {
        sender.send(request);
        return request.reply;
    }

    /** Runs the task, which must not block, after the I/O thread's current work. */
    public void onIoThread(Runnable task) {
        dialer.onIoThread(task);
    }

    /** Listens to a topic from now until the link is closed. This waits for the first attempt to subscribe. */
    public Topic subscribe(String name, Consumer<String> listener) {
        Topic topic = new Topic(name, listener);
        subscriber.add(topic);
        Waits.completesUninterruptibly(subscriber.repair(router), dialer.handshakeTimeout.toNanos());
        return topic;
    }

    @Override
    public void close() {
        upkeep.cancel(false);
        router.stopDialling();
        dialer.close();
    }

    private Discovery discovery(RedisAddress address) {
        RedisURI first = address.seeds().get(0);
        if (address.cluster()) {
            return new ClusterDiscovery(dialer, address.seeds(), keyspace);
        }
        if (!first.getSentinels().isEmpty()) {
            return new SentinelDiscovery(dialer, first);
        }
        List<Discovery.Primary> fixed = Collections.nCopies(Keyspace.LANES, new Discovery.Primary(first, false));
        return () -> CompletableFuture.completedFuture(fixed);
    }

    private CompletableFuture<Void> connectAll() {
        CompletableFuture<?>[] connections = new CompletableFuture<?>[Keyspace.LANES];
        for (int lane = 0; lane < Keyspace.LANES; lane++) {
            connections[lane] =
                    Objects.requireNonNull(router.route(lane)).node().commands.get();
        }
        return CompletableFuture.allOf(connections);
    }

    private void keepUp() {
        var unusedRefresh = router.refresh();
        var unusedRepair = subscriber.repair(router);
        if (++upkeeps % 4 == 0) {
            subscriber.ping();
        }
    }
}
