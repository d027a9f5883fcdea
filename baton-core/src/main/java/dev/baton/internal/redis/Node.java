package dev.baton.internal.redis;

import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.pubsub.RedisPubSubListener;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;

/** One Redis server: a connection for commands and one for subscriptions. */
final class Node {

    final RedisURI uri;
    final Redial<StatefulRedisConnection<byte[], byte[]>> commands;
    final Redial<StatefulRedisPubSubConnection<String, String>> subscriber;

    Node(Dialer dialer, RedisURI uri, RedisPubSubListener<String, String> listener) {
        this.uri = uri;
        commands = dialer.commands(uri);
        subscriber = new Redial<>(() -> dialer.subscriber(uri).thenApply(connection -> {
            connection.addListener(listener);
            return connection;
        }));
    }

    void hangUp() {
        commands.hangUp();
        subscriber.hangUp();
    }

    void stopDialling() {
        commands.stopDialling();
        subscriber.stopDialling();
    }

    void close() {
        stopDialling();
        hangUp();
    }
}
