package dev.baton.internal.redis;

import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps every topic subscribed on the node of each lane. Channels are subscribed one by one, since some endpoints
 * refuse channels of different slots in one command.
 */
final class Subscriber extends RedisPubSubAdapter<String, String> {

    private record Channel(Topic topic, int lane) {}

    private final Map<String, Channel> channels = new ConcurrentHashMap<>();
    private final Keyspace keyspace;
    private final boolean sharded;

    Subscriber(Keyspace keyspace, boolean sharded) {
        this.keyspace = keyspace;
        this.sharded = sharded;
    }

    void add(Topic topic) {
        for (int lane = 0; lane < Keyspace.LANES; lane++) {
            channels.put(keyspace.name(lane, topic.name), new Channel(topic, lane));
        }
    }

    /** Replaces the subscriptions that broke or moved. The future tells when they have been tried. */
    synchronized CompletableFuture<Void> repair(Router router) {
        List<CompletableFuture<?>> attempts = new ArrayList<>();
        channels.forEach((name, channel) -> {
            Router.Route route = router.route(channel.lane);
            Subscription old = channel.topic.subscriptions.get(channel.lane);
            if (route != null && (old == null || old.node != route.node() || old.needsReplacing())) {
                if (old != null) {
                    old.end(false);
                }
                Subscription subscription = new Subscription(route.node());
                channel.topic.subscriptions.set(channel.lane, subscription);
                attempts.add(start(subscription, name));
            }
        });
        return CompletableFuture.allOf(attempts.toArray(CompletableFuture<?>[]::new));
    }

    /** Gives {@link SilenceGuard} something to miss on connections that only listen. */
    void ping() {
        Set<Node> nodes = new HashSet<>();
        for (Channel channel : channels.values()) {
            Subscription subscription = channel.topic.liveSubscription(channel.lane);
            if (subscription != null && nodes.add(subscription.node)) {
                var unused = subscription
                        .node
                        .subscriber
                        .get()
                        .thenCompose(connection -> connection.async().ping());
            }
        }
    }

    @Override
    public void message(String name, String message) {
        Channel channel = channels.get(name);
        if (channel != null) {
            channel.topic.listener.accept(message);
        }
    }

    @Override
    public void smessage(String name, String message) {
        message(name, message);
    }

    /** A cluster node sends this when the channel's slot leaves it. */
    @Override
    public void sunsubscribed(String name, long count) {
        Channel channel = channels.get(name);
        Subscription subscription = channel == null ? null : channel.topic.subscriptions.get(channel.lane);
        if (subscription != null) {
            subscription.end(false);
        }
    }

    private CompletableFuture<Void> start(Subscription subscription, String name) {
        return subscription
                .node
                .subscriber
                .get()
                .thenCompose(connection -> subscribe(connection, name).thenRun(() -> subscription.confirm(connection)))
                .whenComplete((done, failure) -> {
                    if (failure != null) {
                        subscription.end(!RedisErrors.mayPass(failure));
                    }
                });
    }

    private CompletableFuture<Void> subscribe(StatefulRedisPubSubConnection<String, String> connection, String name) {
        if (!sharded) {
            return connection.async().subscribe(name).toCompletableFuture();
        }
        // Redis 6.2 has no sharded channels, and its scripts publish to plain ones.
        return connection
                .async()
                .ssubscribe(name)
                .toCompletableFuture()
                .exceptionallyCompose(failure -> RedisErrors.hasCode(failure, "ERR unknown command")
                        ? connection.async().subscribe(name)
                        : CompletableFuture.failedFuture(failure));
    }
}
