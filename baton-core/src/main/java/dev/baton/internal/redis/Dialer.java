package dev.baton.internal.redis;

import dev.baton.internal.Settings;
import dev.baton.internal.Waits;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/**
 * Opens Lettuce connections, all on one I/O thread. They do not reconnect by themselves: Lettuce would replay half of
 * a script and its {@code WAIT} on whichever server answers next.
 */
final class Dialer implements AutoCloseable {

    private static final Duration LEAST_SILENCE = Duration.ofMillis(500);
    private static final Duration LEAST_HANDSHAKE = Duration.ofSeconds(3);

    /** How long a connection may stay silent before it is replaced. */
    final Duration silenceLimit;

    final Duration handshakeTimeout;
    private final DefaultEventLoopGroupProvider eventLoops =
            new DefaultEventLoopGroupProvider(1, name -> new DefaultThreadFactory("baton-io", true));
    private final ClientResources resources;
    private final RedisClient client;
    private volatile Executor ioThread = Runnable::run;

    Dialer(Settings settings) {
        silenceLimit = longer(settings.lease().dividedBy(3), LEAST_SILENCE);
        handshakeTimeout = longer(settings.commandTimeout(), LEAST_HANDSHAKE);
        resources = ClientResources.builder()
                .eventLoopGroupProvider(eventLoops)
                .computationThreadPoolSize(2)
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .nettyCustomizer(new NettyCustomizer() {
                    @Override
                    public void afterChannelInitialized(Channel channel) {
                        ioThread = channel.eventLoop();
                        channel.pipeline().addFirst(new SilenceGuard(silenceLimit));
                    }
                })
                .build();
        client = RedisClient.create(resources);
        client.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .timeoutOptions(TimeoutOptions.enabled(settings.commandTimeout()))
                .socketOptions(socketOptions(handshakeTimeout))
                .reauthenticateBehavior(ClientOptions.ReauthenticateBehavior.ON_NEW_CREDENTIALS)
                .sslOptions(settings.ssl())
                .build());
    }

    /** Returns the settings of {@code template}, such as credentials and TLS, for another server. */
    static RedisURI at(RedisURI template, String host, int port) {
        RedisURI uri = RedisURI.Builder.redis(host, port)
                .withSsl(template)
                .withAuthentication(template)
                .withDatabase(template.getDatabase())
                .build();
        uri.setClientName(template.getClientName());
        return uri;
    }

    Redial<StatefulRedisConnection<byte[], byte[]>> commands(RedisURI uri) {
        return new Redial<>(
                () -> client.connectAsync(ByteArrayCodec.INSTANCE, bounded(uri)).toCompletableFuture());
    }

    CompletableFuture<StatefulRedisPubSubConnection<String, String>> subscriber(RedisURI uri) {
        return client.connectPubSubAsync(StringCodec.UTF8, bounded(uri)).toCompletableFuture();
    }

    /** A plain connection, since Lettuce logs a warning for every failed dial of a sentinel connection. */
    Redial<StatefulRedisConnection<String, String>> sentinel(RedisURI uri) {
        return new Redial<>(
                () -> client.connectAsync(StringCodec.UTF8, bounded(uri)).toCompletableFuture());
    }

    /** Runs the task after the I/O thread's current work. Once closed, it runs here, and its commands fail. */
    void onIoThread(Runnable task) {
        try {
            ioThread.execute(task);
        } catch (RejectedExecutionException e) {
            task.run();
        }
    }

    @Override
    public void close() {
        Waits.completesUninterruptibly(client.shutdownAsync(0, 2, TimeUnit.SECONDS), TimeUnit.SECONDS.toNanos(2));
        var unusedResources = resources.shutdown(0, 2, TimeUnit.SECONDS);
        var unusedEventLoops = eventLoops.shutdown(0, 2, TimeUnit.SECONDS);
    }

    /** Probes keep a NAT from dropping an idle connection. Lettuce 7 sends them where it can; Lettuce 6 must be told. */
    private static SocketOptions socketOptions(Duration connectTimeout) {
        SocketOptions.Builder options = SocketOptions.builder().connectTimeout(connectTimeout);
        if (!SocketOptions.create().isKeepAlive()) {
            options.keepAlive(SocketOptions.KeepAliveOptions.builder()
                    .enable()
                    .idle(Duration.ofSeconds(15))
                    .build());
        }
        return options.build();
    }

    private RedisURI bounded(RedisURI uri) {
        return RedisURI.builder(uri).withTimeout(handshakeTimeout).build();
    }

    private static Duration longer(Duration one, Duration other) {
        return one.compareTo(other) > 0 ? one : other;
    }
}
