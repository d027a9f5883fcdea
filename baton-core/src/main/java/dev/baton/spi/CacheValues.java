package dev.baton.spi;

import dev.baton.SharedValues;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a framework's cache needs beyond {@link SharedValues}. Every one that Baton builds has it. */
public interface CacheValues<V extends @Nullable Object> extends SharedValues<V> {

    /** Like {@link #peek}, but tells a stored null from no value. */
    V peekOr(String key, V absent);

    CompletableFuture<V> peekOrAsync(String key, V absent);

    /**
     * Stores the value and voids a load in progress. Inside a transaction it evicts instead, since nothing orders
     * the puts of two transactions as their commits were ordered.
     */
    void put(String key, V value);
}
