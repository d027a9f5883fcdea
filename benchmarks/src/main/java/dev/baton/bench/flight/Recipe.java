package dev.baton.bench.flight;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.Baton;
import dev.baton.SharedValues;
import dev.baton.bench.Contender;
import dev.baton.bench.Resources;
import dev.baton.bench.locks.Library;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.redisson.api.RBucket;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.serializer.JacksonJsonRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** Ways to get a value or else build it. All store JSON, and all but the local copy decode it with Jackson per call. */
enum Recipe {
    BATON,
    BATON_LOCAL,
    /** {@code GET}, and {@code SET} after a miss: nothing keeps callers from all building. */
    GET,
    /** Takes the key's {@code RLock} on every call, and then looks. */
    LOCK_THEN_CHECK,
    /** What {@code @Cacheable(sync = true)} calls on Spring Data Redis. It too lets all callers build. */
    SPRING,
    /** Its locking writer, which has one lock for a whole cache. */
    SPRING_LOCKING;

    /** One instance of a library, with its own connections. */
    interface Client {
        Summary get(String key, Callable<Summary> build) throws Exception;
    }

    /** The same through its asynchronous interface. */
    interface AsyncClient {
        CompletionStage<Summary> get(String key, Supplier<CompletableFuture<Summary>> build);
    }

    static final String NAME = "summary";

    private static final JsonMapper JSON = new JsonMapper();
    private static final ObjectReader READER = JSON.readerFor(Summary.class);

    Contender.Role role() {
        return switch (this) {
            case BATON -> Contender.Role.BATON;
            case BATON_LOCAL -> Contender.Role.NONE;
            default -> Contender.Role.PEER;
        };
    }

    Client connect(String uri, Duration ttl, Resources resources) {
        return switch (this) {
            case BATON, BATON_LOCAL -> {
                SharedValues<Summary> values = values(uri, ttl, resources);
                yield (key, build) -> values.get(key, build::call);
            }
            case GET -> {
                RedisCommands<String, byte[]> redis = lettuce(uri, resources).sync();
                yield (key, build) -> orBuild(redis.get(key), build, json -> redis.psetex(key, ttl.toMillis(), json));
            }
            case LOCK_THEN_CHECK -> lockThenCheck(Library.redisson(uri, resources), ttl);
            case SPRING, SPRING_LOCKING -> {
                Cache cache = requireNonNull(cacheManager(uri, ttl, resources).getCache(NAME));
                yield (key, build) -> requireNonNull(cache.get(key, build));
            }
        };
    }

    AsyncClient connectAsync(String uri, Duration ttl, Resources resources) {
        return switch (this) {
            case BATON, BATON_LOCAL -> values(uri, ttl, resources)::getAsync;
            case GET -> plainGetAsync(lettuce(uri, resources).async(), ttl);
            case LOCK_THEN_CHECK -> throw new UnsupportedOperationException("This recipe blocks");
            case SPRING, SPRING_LOCKING ->
                requireNonNull(cacheManager(uri, ttl, resources).getCache(NAME))::retrieve;
        };
    }

    CacheManager cacheManager(String uri, Duration ttl, Resources resources) {
        RedisConnectionFactory connections = Library.springConnections(uri, resources);
        return new RedisCacheManager(
                this == SPRING_LOCKING
                        ? RedisCacheWriter.lockingRedisCacheWriter(connections)
                        : RedisCacheWriter.nonLockingRedisCacheWriter(connections),
                RedisCacheConfiguration.defaultCacheConfig()
                        .entryTtl(ttl)
                        .serializeValuesWith(SerializationPair.fromSerializer(
                                new JacksonJsonRedisSerializer<>(JSON, Summary.class))));
    }

    private SharedValues<Summary> values(String uri, Duration ttl, Resources resources) {
        return resources
                .add(Baton.connect(uri))
                .singleFlight(NAME, Summary.class)
                .ttl(ttl)
                .localCopies(this == BATON_LOCAL ? 10_000 : 0)
                .build();
    }

    private static StatefulRedisConnection<String, byte[]> lettuce(String uri, Resources resources) {
        return resources.add(RedisClient.create(uri)).connect(RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE));
    }

    private static Summary orBuild(byte @Nullable [] stored, Callable<Summary> build, Consumer<byte[]> store)
            throws Exception {
        if (stored != null) {
            return READER.readValue(stored);
        }
        Summary built = build.call();
        store.accept(JSON.writeValueAsBytes(built));
        return built;
    }

    private static AsyncClient plainGetAsync(RedisAsyncCommands<String, byte[]> redis, Duration ttl) {
        return (key, build) -> redis.get(key)
                .thenCompose(stored -> stored != null
                        ? completedFuture(READER.<Summary>readValue(stored))
                        : build.get()
                                .thenCompose(built -> redis.psetex(key, ttl.toMillis(), JSON.writeValueAsBytes(built))
                                        .thenApply(ok -> built)));
    }

    private static Client lockThenCheck(RedissonClient redisson, Duration ttl) {
        return (key, build) -> {
            RLock lock = redisson.getLock("lock:" + key);
            lock.lock();
            try {
                RBucket<byte[]> bucket = redisson.getBucket(key, org.redisson.client.codec.ByteArrayCodec.INSTANCE);
                return orBuild(bucket.get(), build, json -> bucket.set(json, ttl));
            } finally {
                lock.unlock();
            }
        };
    }
}
