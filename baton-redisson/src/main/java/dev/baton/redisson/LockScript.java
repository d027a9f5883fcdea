package dev.baton.redisson;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.redisson.api.RScript;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;

/** Runs {@code rlock.lua} on one name for one new owner. */
final class LockScript {

    private static final String SOURCE = read();

    /** Negative, so never a thread's id; from a random start, since class loaders may share a client. */
    private static final AtomicLong OWNERS =
            new AtomicLong(-ThreadLocalRandom.current().nextLong(1L << 62));

    /** What Redisson calls the thread id. */
    final long owner = OWNERS.decrementAndGet();

    private final RedissonClient client;
    private final String name;
    private final long ttlMillis;

    LockScript(RedissonClient client, String name, long ttlMillis) {
        this.client = client;
        this.name = name;
        this.ttlMillis = ttlMillis;
    }

    CompletableFuture<List<Object>> run(String operation, Object... details) {
        Object[] arguments = Stream.concat(
                        Stream.of(operation, client.getId() + ":" + owner, ttlMillis), Stream.of(details))
                .map(String::valueOf)
                .toArray();
        return Futures.of(() -> client.getScript(StringCodec.INSTANCE)
                .evalAsync(name, RScript.Mode.READ_WRITE, SOURCE, RScript.ReturnType.LIST, List.of(name), arguments));
    }

    CompletableFuture<Long> number(String operation, Object... details) {
        return run(operation, details).thenApply(reply -> (Long) reply.get(0));
    }

    private static String read() {
        try (InputStream in = requireNonNull(LockScript.class.getResourceAsStream("rlock.lua"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
