package dev.baton;

import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Settings for {@link SharedValues}. Only the TTL is required. A bad value is an {@link IllegalArgumentException}. */
public interface SharedValuesBuilder<V extends @Nullable Object> {

    /** Sets how long a value is kept after its publication: 1 ms to 365 days. */
    SharedValuesBuilder<V> ttl(Duration ttl);

    /** Lets each result shorten its own TTL. At zero or less, the result is returned but not stored. */
    SharedValuesBuilder<V> resultTtl(Function<? super V, Duration> resultTtl);

    /** Sets how long to wait for another caller's load: 15 s by default. It does not limit a caller's own loader. */
    SharedValuesBuilder<V> maxWait(Duration maxWait);

    /**
     * Serves a value for this much longer than its TTL to those who would otherwise wait for its refresh. The caller
     * who refreshes it gets the new one. An evicted value is never served.
     */
    SharedValuesBuilder<V> staleFor(Duration staleFor);

    /**
     * Also keeps up to this many values in this process. Callers then share one object, and must not change it. A copy
     * ends with its TTL in Redis, when Redis pushes word of a change, or when the subscription to those pushes breaks.
     */
    SharedValuesBuilder<V> localCopies(int maxValues);

    /**
     * Returns the values.
     *
     * @throws IllegalStateException if no TTL was given
     */
    SharedValues<V> build();
}
