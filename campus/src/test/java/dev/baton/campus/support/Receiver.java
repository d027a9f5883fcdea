package dev.baton.campus.support;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import tools.jackson.databind.JsonNode;

/** The far end of the webhook, on loopback. It remembers each message that it has acknowledged. */
public final class Receiver implements AutoCloseable {

    /** Decides on the status of an answer, and may take its time. */
    public interface Behaviour {
        int answer(JsonNode message) throws InterruptedException;
    }

    private final Map<String, Set<JsonNode>> acknowledged = new ConcurrentHashMap<>();
    private final Map<String, Set<String>> refundKeys = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private volatile Behaviour behaviour = message -> 204;

    public Receiver() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::receive);
        server.setExecutor(threads);
        server.start();
    }

    public String url() {
        return "http://localhost:" + server.getAddress().getPort() + "/events";
    }

    public void behave(Behaviour next) {
        behaviour = next;
    }

    /** Returns the different bodies acknowledged under an idempotency key. */
    public Set<JsonNode> acknowledged(String key) {
        return acknowledged.getOrDefault(key, Set.of());
    }

    /** Returns the idempotency keys of all attempts to refund a payment, acknowledged or not. */
    public Set<String> refundKeys(String paymentReference) {
        return refundKeys.getOrDefault(paymentReference, Set.of());
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode message = Api.JSON.readTree(exchange.getRequestBody().readAllBytes());
            String key = exchange.getRequestHeaders().getFirst("Idempotency-Key");
            if (message.get("type").asString().equals("refund")) {
                add(refundKeys, message.get("paymentReference").asString(), key);
            }
            int status = behaviour.answer(message);
            if (status / 100 == 2) {
                add(acknowledged, key, message);
            }
            exchange.sendResponseHeaders(status, -1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static <T> void add(Map<String, Set<T>> sets, String key, T value) {
        sets.computeIfAbsent(key, unused -> ConcurrentHashMap.newKeySet()).add(value);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
