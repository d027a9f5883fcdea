package dev.baton.redisson;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.redisson.client.protocol.RedisCommands.EVAL_LIST;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.redisson.RedissonKeys;
import org.redisson.RedissonObject;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.command.CommandAsyncExecutor;

/** Runs {@code rlock.lua} on one name for one new owner. */
final class LockScript {

    private static final String SOURCE = read();

    /** Negative, so never a thread's id; from a random start, since class loaders may share a client. */
    private static final AtomicLong OWNERS =
            new AtomicLong(-ThreadLocalRandom.current().nextLong(1L << 62));

    /** What Redisson calls the thread id. */
    final long owner = OWNERS.decrementAndGet();

    private final CommandAsyncExecutor executor;
    private final String key;
    private final String field;
    private final long ttlMillis;

    /** Goes through the executor of Redisson's own locks, as its {@code RScript} cannot wait for replicas. */
    LockScript(RedissonClient client, String name, long ttlMillis) {
        this.executor = ((RedissonKeys) client.getKeys()).getCommandExecutor();
        this.key = ((RedissonObject) client.getLock(name)).getRawName(); // After the client's name mapper.
        this.field = client.getId() + ":" + owner;
        this.ttlMillis = ttlMillis;
    }

    static boolean suitsThisRedisson() {
        return Stream.of(CommandAsyncExecutor.class.getMethods())
                .anyMatch(method -> method.getName().equals("syncedEvalWithRetry"));
    }

    CompletableFuture<List<Object>> run(String operation, Object... details) {
        return Futures.of(() -> executor.evalWriteAsync(
                key, StringCodec.INSTANCE, EVAL_LIST, SOURCE, List.of(key), arguments(operation, details)));
    }

    /** Like {@link #run}, and waits for replicas wherever Redisson does when it grants a lock. */
    CompletableFuture<List<Object>> runReplicated(String operation, Object... details) {
        return Futures.of(() -> executor.syncedEvalWithRetry(
                key, StringCodec.INSTANCE, EVAL_LIST, SOURCE, List.of(key), arguments(operation, details)));
    }

    static long number(List<Object> reply) {
        return (Long) reply.get(0);
    }

    private Object[] arguments(String operation, Object... details) {
        return Stream.concat(Stream.of(operation, field, ttlMillis), Stream.of(details))
                .map(String::valueOf)
                .toArray();
    }

    private static String read() {
        try (InputStream in = requireNonNull(LockScript.class.getResourceAsStream("rlock.lua"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
