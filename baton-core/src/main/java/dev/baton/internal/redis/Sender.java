package dev.baton.internal.redis;

import static java.lang.System.Logger.Level.WARNING;

import dev.baton.internal.RedisAddress;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.IntegerOutput;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.RedisCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Writes requests to a node, waits for replicas, and recovers once from each failure that a resend can cure. */
final class Sender {

    private static final System.Logger LOG = System.getLogger("dev.baton.Baton");
    private static final CompletableFuture<Boolean> NOT_NEEDED = CompletableFuture.completedFuture(true);

    private final Router router;
    private final boolean cluster;
    private final @Nullable Integer configuredAcks;
    private final long ackTimeoutMillis;
    private volatile boolean waitDenied;

    Sender(Router router, RedisAddress address, @Nullable Integer configuredAcks, long ackTimeoutMillis) {
        this.router = router;
        this.cluster = address.cluster();
        this.configuredAcks = configuredAcks;
        this.ackTimeoutMillis = ackTimeoutMillis;
    }

    int acksFor(Router.Route route) {
        return configuredAcks != null ? configuredAcks : route.hasReplicas() && !waitDenied ? 1 : 0;
    }

    /** Sends to the node that serves the request's lane now. */
    void send(Request request) {
        Router.Route route = router.route(request.lane);
        if (route != null) {
            send(route, List.of(request));
        } else {
            sendAfterRefresh(request);
        }
    }

    /** Sends requests for one connection in one write, with one {@code WAIT} behind them all. */
    void send(Router.Route route, List<Request> requests) {
        transmit(route, requests, false);
    }

    private void transmit(Router.Route route, List<Request> requests, boolean asking) {
        Node node = route.node();
        var unused = (requests.get(0).forValues ? node.values : node.commands)
                .get()
                .whenComplete((connection, failure) -> {
                    try {
                        if (failure == null) {
                            write(connection, route, requests, asking);
                        } else {
                            router.doubt();
                            requests.forEach(request -> request.reply.completeExceptionally(failure));
                        }
                    } catch (RuntimeException e) {
                        requests.forEach(request -> request.reply.completeExceptionally(e));
                    }
                });
    }

    private void write(
            StatefulRedisConnection<byte[], byte[]> connection,
            Router.Route route,
            List<Request> requests,
            boolean asking) {
        List<RedisCommand<byte[], byte[], ?>> commands = new ArrayList<>(requests.size() + 1);
        if (asking) {
            commands.add(
                    new AsyncCommand<>(new Command<>(CommandType.ASKING, new StatusOutput<>(ByteArrayCodec.INSTANCE))));
        }
        int acks = acksFor(route);
        AsyncCommand<byte[], byte[], Long> wait =
                acks > 0 && requests.stream().anyMatch(request -> request.wantsReplicas) ? waitFor(acks) : null;
        CompletableFuture<Boolean> replicated = wait == null ? NOT_NEEDED : acknowledged(wait, acks);
        for (Request request : requests) {
            AsyncCommand<byte[], byte[], List<Object>> command = request.toCommand();
            commands.add(command);
            var unused = command.thenCombine(request.wantsReplicas ? replicated : NOT_NEEDED, Request.Reply::new)
                    .whenComplete((reply, failure) -> {
                        if (failure == null) {
                            request.reply.complete(reply);
                        } else {
                            recover(route, request, asking, failure);
                        }
                    });
        }
        if (wait != null) {
            commands.add(wait);
        }
        if (commands.size() == 1) {
            connection.dispatch(commands.get(0));
        } else {
            connection.dispatch(commands);
        }
    }

    private AsyncCommand<byte[], byte[], Long> waitFor(int acks) {
        CommandArgs<byte[], byte[]> args =
                new CommandArgs<>(ByteArrayCodec.INSTANCE).add(acks).add(ackTimeoutMillis);
        return new AsyncCommand<>(new Command<>(CommandType.WAIT, new IntegerOutput<>(ByteArrayCodec.INSTANCE), args));
    }

    private CompletableFuture<Boolean> acknowledged(CompletableFuture<Long> wait, int acks) {
        return wait.thenApply(replicas -> replicas >= acks).exceptionallyCompose(failure -> {
            if (configuredAcks != null || RedisErrors.mayPass(failure)) {
                return CompletableFuture.failedFuture(failure);
            }
            if (!waitDenied) {
                waitDenied = true;
                LOG.log(
                        WARNING,
                        () -> "Replica acknowledgement is off, as WAIT is refused: " + RedisErrors.describe(failure));
            }
            return NOT_NEEDED;
        });
    }

    private void recover(Router.Route route, Request request, boolean asking, Throwable failure) {
        if (RedisErrors.hasCode(failure, "NOSCRIPT") && !request.withSource) {
            request.withSource = true;
            transmit(route, List.of(request), asking);
        } else if (RedisErrors.hasCode(failure, "MOVED ") && !cluster) {
            request.reply.completeExceptionally(
                    new RedisCommandExecutionException(
                            "the address is a node of a Redis Cluster; give it as cluster(..) or spring.data.redis.cluster.nodes"));
        } else if (RedisErrors.hasCode(failure, "ASK ") && !request.redirected) {
            request.redirected = true;
            transmit(
                    new Router.Route(router.node(redirection(route.node().uri, failure)), route.hasReplicas()),
                    List.of(request),
                    true);
        } else if (RedisErrors.hasCode(failure, "MOVED ") && !request.redirected) {
            request.redirected = true;
            sendAfterRefresh(request);
        } else if (isDisconnection(failure) && !request.resent) {
            request.resent = true;
            send(request);
        } else {
            if (RedisErrors.hasCode(failure, "READONLY")) {
                route.node().hangUp(); // The address may lead to the new primary by now.
            }
            if (RedisErrors.mayPass(failure)) {
                router.doubt();
            }
            request.reply.completeExceptionally(failure);
        }
    }

    private void sendAfterRefresh(Request request) {
        var unused = router.refresh().whenComplete((done, failure) -> {
            if (failure == null) {
                send(Objects.requireNonNull(router.route(request.lane)), List.of(request));
            } else {
                request.reply.completeExceptionally(failure);
            }
        });
    }

    private static boolean isDisconnection(Throwable failure) {
        return !RedisErrors.isReply(failure) && !(failure.getCause() instanceof RedisCommandTimeoutException);
    }

    /** Reads {@code ASK <slot> <host>:<port>}. A node that knows no name for the host leaves it out, or puts "?". */
    private static RedisURI redirection(RedisURI asked, Throwable failure) {
        String message = RedisErrors.describe(failure);
        int colon = message.lastIndexOf(':');
        String host = message.substring(message.lastIndexOf(' ') + 1, colon);
        return Dialer.at(
                asked,
                host.isEmpty() || host.equals("?") ? asked.getHost() : host,
                Integer.parseInt(message.substring(colon + 1)));
    }
}
