package dev.baton.spi;

import java.util.function.Consumer;

/**
 * A lock protocol. Blocking, timeouts, interrupts, re-entry, {@code lockAll}, callbacks and shutdown are built once on
 * top of it. No method here or in {@link Attempt} or {@link Hold} blocks, except {@link #close}, and their futures may
 * complete on an I/O thread.
 */
public interface LockEngine extends AutoCloseable {

    /**
     * Starts to acquire.
     *
     * @param onLoss told the reason, at most once, if the resulting hold ends before its release
     */
    Attempt attempt(LockRequest request, Consumer<String> onLoss);

    /** Sets who is told the lock's name each time a renewal fails. */
    default void onRenewalFailure(Consumer<String> listener) {}

    /** Stops renewing and disconnects, releasing nothing. */
    @Override
    void close();
}
