package dev.baton.internal.flight;

import dev.baton.SharedValues;
import dev.baton.SharedValuesBuilder;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

final class PolicyBuilder<V extends @Nullable Object> implements SharedValuesBuilder<V> {

    private static final Duration LONGEST = Duration.ofDays(365);

    private final Flights flights;
    private final String name;
    private final String prefix;
    private final Codec<V> codec;
    private @Nullable Duration ttl;
    private Function<? super V, Duration> resultTtl = value -> LONGEST;
    private Duration maxWait = Duration.ofSeconds(15);
    private Duration staleFor = Duration.ZERO;
    private int localCopies;

    PolicyBuilder(Flights flights, String name, Type type) {
        this.flights = flights;
        this.name = name;
        this.prefix = Slot.prefixOf(name);
        this.codec = new Codec<>(type);
    }

    @Override
    public SharedValuesBuilder<V> ttl(Duration ttl) {
        this.ttl = checked("ttl", 1, ttl);
        return this;
    }

    @Override
    public SharedValuesBuilder<V> resultTtl(Function<? super V, Duration> resultTtl) {
        this.resultTtl = resultTtl;
        return this;
    }

    @Override
    public SharedValuesBuilder<V> maxWait(Duration maxWait) {
        this.maxWait = checked("maxWait", 0, maxWait);
        return this;
    }

    @Override
    public SharedValuesBuilder<V> staleFor(Duration staleFor) {
        this.staleFor = checked("staleFor", 0, staleFor);
        return this;
    }

    @Override
    public SharedValuesBuilder<V> localCopies(int maxValues) {
        if (maxValues < 0) {
            throw new IllegalArgumentException(
                    "localCopies of '" + name + "' must not be negative but is " + maxValues);
        }
        this.localCopies = maxValues;
        return this;
    }

    @Override
    public SharedValues<V> build() {
        if (ttl == null) {
            throw new IllegalStateException("The values of '" + name + "' need a TTL: call ttl(..)");
        }
        LocalCopy<V> copy = localCopies == 0 ? null : flights.copies.create(prefix, localCopies);
        return new DefaultSharedValues<>(
                flights, new Policy<>(name, prefix, codec, ttl, resultTtl, maxWait, staleFor, copy));
    }

    private Duration checked(String setting, long leastMillis, Duration value) {
        if (value.compareTo(Duration.ofMillis(leastMillis)) < 0 || value.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(
                    setting + " of '" + name + "' must be " + leastMillis + " ms to 365 days but is " + value);
        }
        return value;
    }
}
