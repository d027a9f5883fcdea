package dev.baton.internal.redis;

import dev.baton.internal.RedisAddress;
import io.lettuce.core.RedisURI;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps the node of each lane up to date. */
final class Router {

    record Route(Node node, boolean hasReplicas) {}

    private final Discovery discovery;
    private final Function<RedisURI, Node> nodeFactory;
    private final Map<String, Node> nodes = new ConcurrentHashMap<>();
    private volatile List<Route> routes = List.of();
    private CompletableFuture<Void> refresh = CompletableFuture.completedFuture(null);
    private volatile boolean doubted;

    Router(Discovery discovery, Function<RedisURI, Node> nodeFactory) {
        this.discovery = discovery;
        this.nodeFactory = nodeFactory;
    }

    /** Is null until discovery first succeeds. */
    @Nullable
    Route route(int lane) {
        List<Route> current = routes;
        return current.isEmpty() ? null : current.get(lane);
    }

    Node node(RedisURI uri) {
        return nodes.computeIfAbsent(RedisAddress.of(uri), address -> nodeFactory.apply(uri));
    }

    /** Has the next refresh ask another server. */
    void doubt() {
        doubted = true;
    }

    /** Starts a refresh, or joins the one under way. */
    CompletableFuture<Void> refresh() {
        CompletableFuture<Void> started = new CompletableFuture<>();
        synchronized (this) {
            if (!refresh.isDone()) {
                return refresh;
            }
            refresh = started;
        }
        if (doubted) {
            doubted = false;
            discovery.doubt();
        }
        var unused = discovery.discover().thenAccept(this::adopt).whenComplete((done, failure) -> {
            if (failure == null) {
                started.complete(null);
            } else {
                started.completeExceptionally(failure);
            }
        });
        return started;
    }

    /** Fails every command from now on, rather than dialling on a client that is shutting down. */
    void stopDialling() {
        nodes.values().forEach(Node::stopDialling);
    }

    /** Closing a former primary fails the commands that hang on it, which then go to the new one. */
    private void adopt(List<Discovery.Primary> primaries) {
        Set<Node> former = new HashSet<>();
        routes.forEach(route -> former.add(route.node));
        routes = primaries.stream()
                .map(primary -> new Route(node(primary.uri()), primary.hasReplicas()))
                .toList();
        routes.forEach(route -> former.remove(route.node));
        nodes.values().removeAll(former);
        former.forEach(Node::close);
    }
}
