package dev.baton.spring.internal.cache;

import dev.baton.SharedValuesBuilder;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The cache manager.
 *
 * @param enabled Whether Baton is the application's cache manager.
 * @param defaults Settings of every cache.
 * @param caches Settings by cache name, which take precedence.
 */
public record CacheSettings(
        @DefaultValue("false") boolean enabled,
        @DefaultValue Options defaults,
        @DefaultValue Map<String, Options> caches) {

    /**
     * The settings of a cache.
     *
     * @param ttl How long a value is kept. Defaults to spring.cache.redis.time-to-live, or else 10 minutes.
     * @param maxWait How long to wait for another caller's load. Defaults to 15 seconds.
     * @param staleFor How long past its TTL a value is served while one caller refreshes it. Off by default.
     * @param localCopies How many values each instance also keeps in memory. Off by default.
     */
    public record Options(
            @Nullable Duration ttl,
            @Nullable Duration maxWait,
            @Nullable Duration staleFor,
            @Nullable Integer localCopies) {

        void applyTo(SharedValuesBuilder<?> builder) {
            Optional.ofNullable(ttl).ifPresent(builder::ttl);
            Optional.ofNullable(maxWait).ifPresent(builder::maxWait);
            Optional.ofNullable(staleFor).ifPresent(builder::staleFor);
            Optional.ofNullable(localCopies).ifPresent(builder::localCopies);
        }
    }

    void applyTo(String name, SharedValuesBuilder<?> builder) {
        defaults.applyTo(builder);
        Options own = caches.get(name);
        if (own != null) {
            own.applyTo(builder);
        }
    }
}
