package dev.baton.internal.flight;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.internal.redis.Keyspace;
import dev.baton.internal.redis.Request;
import dev.baton.internal.redis.Script;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Evicts every key of one name, by {@code SCAN}. Markers go first: a load that began earlier is then either voided, or
 * has published before the scan for values starts.
 */
final class Sweep {

    private static final Script DELETE = new Script("push.lua", "flight-sweep.lua");
    private static final int KEYS_PER_STEP = 1000;

    private final Store store;
    private final Keyspace keyspace;
    private final String prefix;

    private Sweep(Store store, String prefix) {
        this.store = store;
        this.keyspace = store.link.keyspace();
        this.prefix = prefix;
    }

    static CompletableFuture<Void> run(Store store, String prefix) {
        Sweep sweep = new Sweep(store, prefix);
        return sweep.deleteAll(Slot.MARKER)
                .thenCompose(voided -> sweep.deleteAll(Slot.VALUE_OR_STALE))
                // A local copy may be of a value that Redis has lost, so every lane is told.
                .thenCompose(deleted -> inEachLane(lane -> sweep.delete(lane, List.of())));
    }

    private CompletableFuture<Void> deleteAll(String kind) {
        String rest = kind + prefix.replaceAll("[\\\\*?\\[\\]]", "\\\\$0") + "*";
        if (store.link.isCluster()) {
            return inEachLane(lane -> scan(lane, keyspace.name(lane, rest)));
        }
        return scan(0, keyspace.name(0, "").replaceFirst("\\{\\d+}", "{*}") + rest);
    }

    private CompletableFuture<Void> scan(int lane, String pattern) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        scanFrom("0", lane, pattern, done);
        return done;
    }

    private void scanFrom(String cursor, int lane, String pattern, CompletableFuture<Void> done) {
        List<byte[]> arguments = Store.arguments(cursor, "MATCH", pattern, "COUNT", KEYS_PER_STEP);
        var unused = send(() -> Request.command(lane, CommandType.SCAN, arguments))
                .thenCompose(page ->
                        deletePage((List<?>) page.get(1)).thenApply(deleted -> new String((byte[]) page.get(0), UTF_8)))
                .whenComplete((next, failure) -> {
                    if (failure != null) {
                        done.completeExceptionally(failure);
                    } else if (next.equals("0")) {
                        done.complete(null);
                    } else {
                        scanFrom(next, lane, pattern, done);
                    }
                });
    }

    /** The wildcard for the lane can also match inside another name's key, so each key is checked. */
    private CompletableFuture<Void> deletePage(List<?> found) {
        List<String> keys =
                found.stream().map(key -> new String((byte[]) key, UTF_8)).toList();
        return inEachLane(lane -> {
            List<String> starts = List.of(Slot.MARKER, Slot.VALUE, Slot.STALE).stream()
                    .map(kind -> keyspace.name(lane, kind + prefix))
                    .toList();
            List<String> ours = keys.stream()
                    .filter(key -> starts.stream().anyMatch(key::startsWith))
                    .toList();
            return ours.isEmpty() ? CompletableFuture.completedFuture(null) : delete(lane, ours);
        });
    }

    private CompletableFuture<?> delete(int lane, List<String> doomed) {
        List<byte[]> keys = new ArrayList<>(Store.arguments(doomed.toArray()));
        keys.add(0, keyspace.name(lane, "token").getBytes(UTF_8));
        return send(() ->
                Request.script(lane, DELETE, keys, Store.arguments(prefix, store.link.isCluster() ? 1 : 0), true));
    }

    private CompletableFuture<List<Object>> send(Supplier<Request> request) {
        return store.send(request).orTimeout(store.timeoutNanos, NANOSECONDS);
    }

    private static CompletableFuture<Void> inEachLane(IntFunction<CompletableFuture<?>> step) {
        return CompletableFuture.allOf(
                IntStream.range(0, Keyspace.LANES).mapToObj(step).toArray(CompletableFuture<?>[]::new));
    }
}
