package dev.baton.spring.internal.cache;

import dev.baton.LockUnavailableException;
import dev.baton.spi.CacheValues;
import dev.baton.spi.FlightHost;
import dev.baton.spring.internal.flight.Evicting;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * One cache, as one method sees it.
 *
 * @param declared the method's type; null where the application asked the manager itself
 */
@SuppressWarnings({"unchecked", "NullAway"}) // Spring's interface casts; NullAway misses the nullable type argument.
record FlightCache(
        FlightCacheManager manager, String name, @Nullable Type declared) implements Cache {

    private static final Object ABSENT = new Object();

    @Override
    public String getName() {
        return name;
    }

    @Override
    public Object getNativeCache() {
        return manager.baton;
    }

    @Override
    public @Nullable ValueWrapper get(Object key) {
        return wrap(values().peekOr(CacheKey.of(key), ABSENT));
    }

    @Override
    public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
        CacheValues<@Nullable Object> values = type == null
                ? values()
                : manager.values(
                        name,
                        knownType()
                                .filter(known -> ClassUtils.isAssignable(type, classOf(known)))
                                .orElse(type));
        return (T) values.peekOr(CacheKey.of(key), null);
    }

    @Override
    public <T> @Nullable T get(Object key, Callable<T> loader) {
        return (T) values().get(CacheKey.of(key), () -> {
            try {
                return loader.call();
            } catch (Exception e) {
                throw new ValueRetrievalException(key, loader, e);
            }
        });
    }

    @Override
    public CompletableFuture<?> retrieve(Object key) {
        return values().peekOrAsync(CacheKey.of(key), ABSENT).thenApply(FlightCache::wrap);
    }

    @Override
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
        return (CompletableFuture<T>) values().getAsync(CacheKey.of(key), () -> {
            try {
                return loader.get();
            } catch (ThrowableWrapper e) {
                // Spring unwraps this only on the caller's thread.
                return CompletableFuture.failedFuture(e.getOriginal());
            }
        });
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        try {
            valuesFor(value).put(CacheKey.of(key), value);
        } catch (LockUnavailableException e) {
            Evicting.report(e);
        }
    }

    /** Atomic, since the value is published as a load. */
    @Override
    public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
        boolean[] stored = {false};
        Object present = valuesFor(value).get(CacheKey.of(key), () -> {
            stored[0] = true;
            return value;
        });
        return stored[0] ? null : new SimpleValueWrapper(present);
    }

    @Override
    public void evict(Object key) {
        evictQuietly(CacheKey.of(key));
    }

    @Override
    public void clear() {
        evictQuietly(null);
    }

    private void evictQuietly(@Nullable String key) {
        Evicting.quietly(List.of(((FlightHost) manager.baton).evict(name, key))).join();
    }

    private CacheValues<@Nullable Object> valuesFor(@Nullable Object value) {
        Type type = knownType()
                .filter(known -> value == null || ClassUtils.isAssignableValue(classOf(known), value))
                .orElse(value == null ? Object.class : value.getClass());
        return manager.values(name, type);
    }

    private CacheValues<@Nullable Object> values() {
        return manager.values(
                name,
                knownType()
                        .orElseThrow(() -> new IllegalStateException("Cache '" + name + "' has no single declared type"
                                + " to read its values as. Call get(key, type), or use a @Cacheable method.")));
    }

    private Optional<Type> knownType() {
        return declared != null ? Optional.of(declared) : manager.methods.onlyTypeOf(name);
    }

    private static Class<?> classOf(Type type) {
        return ResolvableType.forType(type).toClass();
    }

    @SuppressWarnings("ReferenceEquality") // A marker.
    private static @Nullable ValueWrapper wrap(@Nullable Object value) {
        return value == ABSENT ? null : new SimpleValueWrapper(value);
    }
}
