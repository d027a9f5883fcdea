package dev.baton.redisson;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One owner's dealings with one Redisson object. An owner's identity is never used again. */
interface Grip {

    /** From {@link #confirm}: the owner holds nothing. */
    long GONE = 0;

    /** For {@link #confirm}: issue no token. */
    long NO_TOKEN = -1;

    /** For {@link #confirm}: issue a token from Redis's clock. */
    long FROM_CLOCK = 0;

    /** For {@link #leave}: let the hold run out. */
    long UNTIL_EXPIRY = -1;

    /**
     * How long one call to Redisson waits. Cancelling its wait would swallow a wake-up, so a wait that is given up runs
     * on to the end of its slice, and hands back what it gets.
     */
    long SLICE_MILLIS = 500;

    /** Asks once if {@code waitMillis} is 0. Otherwise it waits, and may be refused before that time is over. */
    CompletableFuture<Boolean> take(long waitMillis);

    /**
     * Renews what was taken, and returns a positive number unless it is {@link #GONE}.
     *
     * @param toShared turns an exclusive hold into a shared one
     * @param leastToken the number is a new token, no lower than this
     */
    CompletableFuture<Long> confirm(boolean toShared, long leastToken);

    /** Finds who is in the way. */
    CompletableFuture<Optional<Rival>> probe();

    /** Ends renewal, and gives up whatever the owner holds or awaits. Others stay out for the delay. */
    CompletableFuture<?> leave(long delayMillis);

    /** A holder, as a waiter saw it. */
    record Rival(String holder, long sinceNanos) {

        static Rival unknown() {
            return new Rival("another caller", System.nanoTime());
        }

        Duration heldFor() {
            return Duration.ofNanos(System.nanoTime() - sinceNanos);
        }
    }
}
