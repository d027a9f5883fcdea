package dev.baton.spi;

import java.util.concurrent.CompletableFuture;

/** A request on its way to a hold. */
public interface Attempt {

    /** Completes with the hold, or fails with an unchecked exception of this attempt's own and nothing held. */
    CompletableFuture<Hold> result();

    /**
     * Withdraws the request. The result then completes without waiting for Redis: as busy or unavailable, or with the
     * hold if that was already granted.
     */
    void giveUp();
}
