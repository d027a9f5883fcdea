package dev.baton.spi;

import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What single flight needs to know of a framework's transactions. Each method speaks of the calling thread. */
public interface FlightHooks {

    FlightHooks NONE = new FlightHooks() {};

    /** Tells whether a load here could see data that is uncommitted or out of date, and so must not be shared. */
    default boolean inTransaction() {
        return false;
    }

    /** Runs before a shared load, with its lease bound. The result is asked afterwards whether the load stands. */
    default BooleanSupplier beforeLoad(LockScope scope) {
        return () -> true;
    }

    /**
     * Keeps an eviction for after the commit, and tells whether there was a transaction to keep it for.
     *
     * @param key null for every key of the name
     */
    default boolean deferEviction(String name, @Nullable String key, Supplier<CompletableFuture<Void>> eviction) {
        return false;
    }

    /** Tells whether an eviction of this key awaits the commit, so that the stored value is out of date here. */
    default boolean awaitsEviction(String name, String key) {
        return false;
    }
}
