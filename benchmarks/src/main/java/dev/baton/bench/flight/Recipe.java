package dev.baton.bench.flight;

import static java.util.Objects.requireNonNull;

import dev.baton.Baton;
import dev.baton.SharedValues;
import dev.baton.bench.Resources;
import dev.baton.bench.locks.Library;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.redisson.api.RBucket;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.serializer.JacksonJsonRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** Ways to get a value or else build it. All store JSON and decode it with Jackson on the calling thread. */
enum Recipe {
    BATON,
    BATON_LOCAL,
    /** {@code GET}, and {@code SET} after a miss: nothing keeps callers from all building. */
    GET,
    /** Takes the key's {@code RLock} on every call, and then looks. */
    LOCK_THEN_CHECK,
    /** What {@code @Cacheable(sync = true)} calls on Spring Data Redis. */
    SPRING,
    SPRING_LOCKING;

    /** One instance of a library, with its own connections. */
    interface Client {
        Summary get(String key, Callable<Summary> build) throws Exception;
    }

    private static final Duration TTL = Duration.ofHours(1);
    private static final JsonMapper JSON = new JsonMapper();
    private static final ObjectReader READER = JSON.readerFor(Summary.class);

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    Client connect(String uri, Resources resources) {
        return switch (this) {
            case BATON -> baton(uri, resources, 0);
            case BATON_LOCAL -> baton(uri, resources, 10_000);
            case GET -> plainGet(uri, resources);
            case LOCK_THEN_CHECK -> lockThenCheck(Library.redisson(uri, resources));
            case SPRING -> spring(uri, resources, RedisCacheWriter::nonLockingRedisCacheWriter);
            case SPRING_LOCKING -> spring(uri, resources, RedisCacheWriter::lockingRedisCacheWriter);
        };
    }

    private static Client baton(String uri, Resources resources, int localCopies) {
        SharedValues<Summary> values = resources
                .add(Baton.connect(uri))
                .singleFlight("summary", Summary.class)
                .ttl(TTL)
                .localCopies(localCopies)
                .build();
        return (key, build) -> values.get(key, build::call);
    }

    private static Client plainGet(String uri, Resources resources) {
        RedisCommands<String, byte[]> redis = resources
                .add(resources
                        .add(RedisClient.create(uri))
                        .connect(RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE)))
                .sync();
        return (key, build) -> {
            byte[] stored = redis.get(key);
            if (stored != null) {
                return READER.readValue(stored);
            }
            Summary built = build.call();
            redis.set(key, JSON.writeValueAsBytes(built), SetArgs.Builder.px(TTL));
            return built;
        };
    }

    private static Client lockThenCheck(RedissonClient redisson) {
        return (key, build) -> {
            RLock lock = redisson.getLock("lock:" + key);
            lock.lock();
            try {
                RBucket<byte[]> bucket = redisson.getBucket(key, org.redisson.client.codec.ByteArrayCodec.INSTANCE);
                byte[] stored = bucket.get();
                if (stored != null) {
                    return READER.readValue(stored);
                }
                Summary built = build.call();
                bucket.set(JSON.writeValueAsBytes(built), TTL);
                return built;
            } finally {
                lock.unlock();
            }
        };
    }

    private static Client spring(
            String uri, Resources resources, Function<RedisConnectionFactory, RedisCacheWriter> writer) {
        LettuceConnectionFactory connections =
                new LettuceConnectionFactory(LettuceConnectionFactory.createRedisConfiguration(uri));
        connections.start();
        resources.onClose(connections::destroy);
        RedisCacheConfiguration settings = RedisCacheConfiguration.defaultCacheConfig()
                .entryTtl(TTL)
                .serializeValuesWith(
                        SerializationPair.fromSerializer(new JacksonJsonRedisSerializer<>(JSON, Summary.class)));
        Cache cache = requireNonNull(new RedisCacheManager(writer.apply(connections), settings).getCache("summary"));
        return (key, build) -> requireNonNull(cache.get(key, build));
    }
}
