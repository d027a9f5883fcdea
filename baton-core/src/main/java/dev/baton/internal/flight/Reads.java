package dev.baton.internal.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.internal.redis.Batcher;
import dev.baton.internal.redis.RedisLink;
import dev.baton.internal.redis.Request;
import dev.baton.internal.redis.Script;
import io.lettuce.core.protocol.CommandType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads values in batches: by plain {@code MGET}, or by a script that adds how long each may be kept. Equal keys in a
 * batch are read once. A read never joins one that has already left, which might be older than an eviction.
 */
final class Reads implements Batcher.Protocol<Reads.Read> {

    private static final Script WITH_TTL = new Script("push.lua", "flight-read.lua");

    /** What Redis holds under a key, if anything. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    record Stored(byte @Nullable [] bytes, long ttlMillis) {}

    static final class Read {
        private final int lane;
        private final String key;
        private final CompletableFuture<Stored> result = new CompletableFuture<>();

        private Read(int lane, String key) {
            this.lane = lane;
            this.key = key;
        }
    }

    private final RedisLink link;
    private final boolean withTtl;
    private final Batcher<Read> batcher;

    Reads(RedisLink link, boolean withTtl) {
        this.link = link;
        this.withTtl = withTtl;
        this.batcher = new Batcher<>(link, this);
    }

    CompletableFuture<Stored> read(Slot slot, String kind) {
        Read read = new Read(slot.lane(), link.keyspace().name(slot.lane(), kind + slot.id()));
        batcher.submit(read);
        return read.result;
    }

    @Override
    public int lane(Read read) {
        return read.lane;
    }

    @Override
    public Request encode(List<Read> batch, long sentAt) {
        List<byte[]> keys = batch.stream()
                .map(read -> read.key)
                .distinct()
                .map(key -> key.getBytes(UTF_8))
                .toList();
        int lane = batch.get(0).lane;
        Request request = withTtl
                ? Request.script(lane, WITH_TTL, keys, Store.arguments(link.isCluster() ? 1 : 0), false)
                : Request.command(lane, CommandType.MGET, keys);
        return request.forValues();
    }

    @Override
    public void complete(List<Read> batch, long sentAt, Request.Reply reply) {
        // The reply has each key once, in the order of its first read.
        Map<String, Stored> byKey = new HashMap<>();
        for (Read read : batch) {
            read.result.complete(byKey.computeIfAbsent(read.key, key -> storedAt(byKey.size(), key, reply.values())));
        }
    }

    @Override
    public void fail(Read read, Throwable failure) {
        read.result.completeExceptionally(failure);
    }

    private Stored storedAt(int position, String key, List<Object> values) {
        return new Stored(
                values.get(position) instanceof byte[] bytes ? LargeValues.shared(key, bytes) : null,
                withTtl ? (Long) values.get(values.size() / 2 + position) : 0);
    }
}
