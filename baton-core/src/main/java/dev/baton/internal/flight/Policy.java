package dev.baton.internal.flight;

import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one name's values.
 *
 * @param prefix the start of every {@link Slot#id} of the name
 */
record Policy<V extends @Nullable Object>(
        String name,
        String prefix,
        Codec<V> codec,
        Duration ttl,
        Function<? super V, Duration> resultTtl,
        Duration maxWait,
        Duration staleFor,
        @Nullable LocalCopy<V> copy) {

    /** Returns what to store for a value. */
    Store.Entry entry(Slot slot, V value) {
        Duration asked = resultTtl.apply(value);
        if (asked == null) {
            throw new IllegalStateException("The resultTtl of '" + slot.id() + "' is null");
        }
        long millis = asked.isNegative() ? 0 : (asked.compareTo(ttl) < 0 ? asked : ttl).toMillis();
        long staleMillis = millis == 0 || staleFor.isZero() ? 0 : millis + staleFor.toMillis();
        return new Store.Entry(codec.encode(slot, value), millis, staleMillis);
    }
}
