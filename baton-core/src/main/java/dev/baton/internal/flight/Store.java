package dev.baton.internal.flight;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.LockUnavailableException;
import dev.baton.internal.Waits;
import dev.baton.internal.redis.Keyspace;
import dev.baton.internal.redis.RedisErrors;
import dev.baton.internal.redis.RedisLink;
import dev.baton.internal.redis.Request;
import dev.baton.internal.redis.Script;
import io.lettuce.core.RedisException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Single flight's commands. A failure that may pass is retried within the command timeout. Futures complete on the I/O
 * thread, and whoever waits for one bounds that wait.
 */
final class Store {

    /** How publishing ended, in the order of the codes in {@code flight-load.lua}. */
    enum Verdict {
        LOST,
        VOIDED,
        PUBLISHED
    }

    /**
     * How the start of a load ended.
     *
     * @param stamp of its marker; null if it did not start
     * @param needless whether that is because a value is there, and not because the lock is gone
     */
    record Start(@Nullable String stamp, boolean needless) {}

    /** A value on its way to Redis. A TTL of 0 deletes. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    record Entry(byte[] stored, long ttlMillis, long staleTtlMillis) {
        static final Entry NONE = new Entry(new byte[0], 0, 0);
    }

    private static final Script REPLACE = new Script("push.lua", "flight-value.lua", "flight-replace.lua");
    private static final long RETRY_PAUSE = MILLISECONDS.toNanos(50);

    /** The JDK's timer, since Baton's own stops at shutdown and would strand the caller. */
    private static final Executor AFTER_PAUSE =
            CompletableFuture.delayedExecutor(RETRY_PAUSE, NANOSECONDS, Runnable::run);

    final RedisLink link;
    final long timeoutNanos;

    /** Outlasts any gap between renewals that the load's lease survives. */
    final long markerMillis;

    private final Reads plainReads;
    private final Reads readsWithTtl;
    private final LoadSteps steps;
    private volatile boolean closed;

    Store(RedisLink link, Duration lease, Duration commandTimeout) {
        this.link = link;
        this.timeoutNanos = commandTimeout.toNanos();
        this.markerMillis = 3 * lease.toMillis();
        this.plainReads = new Reads(link, false);
        this.readsWithTtl = new Reads(link, true);
        this.steps = new LoadSteps(link);
    }

    CompletableFuture<Reads.Stored> read(Slot slot, String kind, boolean withTtl) {
        return retrying(() -> (withTtl ? readsWithTtl : plainReads).read(slot, kind));
    }

    /** Starts a load, unless the stored value begins with the header. An empty header matches no value. */
    CompletableFuture<Start> begin(Slot slot, long token, String header) {
        return step(slot, arguments("begin", token, markerMillis, header))
                .thenApply(reply -> reply instanceof byte[] stamp
                        ? new Start(new String(stamp, UTF_8), false)
                        : new Start(null, verdict(reply) == Verdict.PUBLISHED));
    }

    void keep(Slot slot, String stamp) {
        var unused = step(slot, arguments("keep", stamp, markerMillis));
    }

    void abandon(Slot slot, String stamp) {
        var unused = step(slot, arguments("abandon", stamp));
    }

    CompletableFuture<Verdict> publish(Slot slot, String stamp, long token, Entry entry) {
        List<byte[]> arguments = arguments("publish", stamp, token);
        arguments.addAll(argumentsFor(slot, entry));
        return step(slot, arguments).thenApply(Store::verdict);
    }

    /** Stores or evicts. It waits for replicas, since a failover must not bring the old value back. */
    CompletableFuture<List<Object>> replace(Slot slot, Entry entry) {
        return send(() -> Request.script(slot.lane(), REPLACE, keysOf(slot), argumentsFor(slot, entry), true));
    }

    CompletableFuture<List<Object>> send(Supplier<Request> request) {
        return retrying(() -> link.send(request.get().forValues()).thenApply(reply -> {
            if (!reply.replicated()) {
                throw new RedisException("its replicas did not acknowledge the write");
            }
            return reply.values();
        }));
    }

    LockUnavailableException unavailable(String id, Throwable failure) {
        Throwable cause = Waits.unwrapped(failure);
        String reason;
        if (closed) {
            reason = "Baton is closed";
        } else if (cause instanceof TimeoutException) {
            reason = "Redis did not answer within " + NANOSECONDS.toMillis(timeoutNanos) + " ms";
        } else {
            reason = "Redis failed: " + RedisErrors.describe(cause);
        }
        return new LockUnavailableException("The shared value '" + id + "' is unavailable: " + reason, cause);
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        closed = true;
    }

    static List<byte[]> arguments(Object... values) {
        List<byte[]> arguments = new ArrayList<>();
        for (Object value : values) {
            arguments.add(
                    value instanceof byte[] bytes ? bytes : value.toString().getBytes(UTF_8));
        }
        return arguments;
    }

    private List<byte[]> argumentsFor(Slot slot, Entry entry) {
        return arguments(entry.ttlMillis, entry.staleTtlMillis, entry.stored, slot.id(), link.isCluster() ? 1 : 0);
    }

    private List<byte[]> keysOf(Slot slot) {
        Keyspace keyspace = link.keyspace();
        return List.of(slot.key(keyspace, Slot.MARKER), slot.key(keyspace, Slot.VALUE), slot.key(keyspace, Slot.STALE));
    }

    private static Verdict verdict(Object code) {
        return Verdict.values()[((Long) code).intValue()];
    }

    private CompletableFuture<Object> step(Slot slot, List<byte[]> arguments) {
        List<byte[]> keys = new ArrayList<>(keysOf(slot));
        keys.add(0, link.keyspace().key(Keyspace.LOCK, slot.lockName()));
        return retrying(() -> steps.run(slot.lane(), keys, arguments));
    }

    private <T> CompletableFuture<T> retrying(Supplier<CompletableFuture<T>> command) {
        // It stops a little early, so that the caller hears the cause and not just that time ran out.
        return attempt(command, System.nanoTime() + timeoutNanos - 3 * RETRY_PAUSE);
    }

    private <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> command, long lastTry) {
        if (closed) {
            return CompletableFuture.failedFuture(new RedisException("Baton is closed"));
        }
        return command.get()
                .exceptionallyCompose(failure -> RedisErrors.mayPass(failure) && System.nanoTime() - lastTry < 0
                        ? CompletableFuture.runAsync(() -> {}, AFTER_PAUSE)
                                .thenCompose(paused -> attempt(command, lastTry))
                        : CompletableFuture.failedFuture(failure));
    }
}
