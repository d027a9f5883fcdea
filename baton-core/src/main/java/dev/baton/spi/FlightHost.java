package dev.baton.spi;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A framework's view of single flight. Every {@link dev.baton.Baton} is one. */
public interface FlightHost {

    /** Applies the hooks to all later calls. */
    void useFlightHooks(FlightHooks hooks);

    /**
     * Evicts without knowing the values' type. The future may complete on an I/O thread.
     *
     * @param key null for every key of the name
     * @see dev.baton.SharedValues#evict
     */
    CompletableFuture<Void> evict(String name, @Nullable String key);
}
