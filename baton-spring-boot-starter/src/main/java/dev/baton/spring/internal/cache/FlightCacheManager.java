package dev.baton.spring.internal.cache;

import dev.baton.Baton;
import dev.baton.SharedValuesBuilder;
import dev.baton.ValueType;
import dev.baton.spi.CacheValues;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;

/** Makes a cache of any name on demand, out of that name's shared values. */
public final class FlightCacheManager implements CacheManager {

    private static final Duration DEFAULT_TTL = Duration.ofMinutes(10);

    private record Typed(String name, Type type) {}

    final Baton baton;
    final CachedMethods methods;
    private final CacheSettings settings;
    private final Duration ttl;
    private final Set<String> names = ConcurrentHashMap.newKeySet();
    private final Map<Typed, CacheValues<@Nullable Object>> values = new ConcurrentHashMap<>();

    /** Takes the TTL that the application had with Spring Data Redis, where zero or less means none. */
    public FlightCacheManager(Baton baton, CacheSettings settings, Duration formerTtl, CachedMethods methods) {
        this.baton = baton;
        this.methods = methods;
        this.settings = settings;
        this.ttl = formerTtl.isZero() || formerTtl.isNegative() ? DEFAULT_TTL : formerTtl;
        names.addAll(settings.caches().keySet());
        // A bad setting, or an engine that has no single flight, fails start-up.
        var unused = builder("baton.cache.defaults", Object.class);
        names.forEach(name -> builder(name, Object.class));
    }

    @Override
    public Cache getCache(String name) {
        names.add(name);
        return new FlightCache(this, name, methods.currentType());
    }

    @Override
    public Collection<String> getCacheNames() {
        return List.copyOf(names);
    }

    CacheValues<@Nullable Object> values(String name, Type type) {
        return values.computeIfAbsent(new Typed(name, type), typed ->
                (CacheValues<@Nullable Object>) builder(name, type).build());
    }

    private SharedValuesBuilder<@Nullable Object> builder(String name, Type type) {
        SharedValuesBuilder<@Nullable Object> builder = baton.singleFlight(name, ValueType.of(type));
        settings.applyTo(name, builder.ttl(ttl));
        return builder;
    }
}
