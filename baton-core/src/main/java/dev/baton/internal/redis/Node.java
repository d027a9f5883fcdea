package dev.baton.internal.redis;

import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.pubsub.RedisPubSubListener;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;

/** One Redis server: a connection each for locks, for shared values and for subscriptions, opened when needed. */
final class Node {

    final RedisURI uri;
    final Redial<StatefulRedisConnection<byte[], byte[]>> commands;
    final Redial<StatefulRedisConnection<byte[], byte[]>> values;
    final Redial<StatefulRedisPubSubConnection<String, String>> subscriber;

    Node(Dialer dialer, RedisURI uri, RedisPubSubListener<String, String> listener) {
        this.uri = uri;
        commands = dialer.commands(uri);
        values = dialer.commands(uri);
        subscriber = new Redial<>(() -> dialer.subscriber(uri).thenApply(connection -> {
            connection.addListener(listener);
            return connection;
        }));
    }

    void hangUp() {
        commands.hangUp();
        values.hangUp();
        subscriber.hangUp();
    }

    void stopDialling() {
        commands.stopDialling();
        values.stopDialling();
        subscriber.stopDialling();
    }

    void close() {
        stopDialling();
        hangUp();
    }
}
