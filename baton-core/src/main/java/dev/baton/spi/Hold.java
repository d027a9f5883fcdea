package dev.baton.spi;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An engine's grant of one name, renewed until it is released or lost. Its futures fail with {@code LockLostException}
 * or {@code LockUnavailableException}; the caller bounds the wait for them.
 */
public interface Hold {

    long token();

    /** Describes the last holder that was in this one's way; null if the name was free, or the engine cannot tell. */
    default @Nullable String waitedFor() {
        return null;
    }

    /** Answers with no round trip. Once false, it stays false. */
    boolean isHeld();

    /** Confirms and renews the hold with a command sent after this call. */
    CompletableFuture<Void> verify();

    /** Like {@link #verify}, and turns an exclusive hold into a shared one. */
    CompletableFuture<Void> downgrade();

    /**
     * Stops renewing and frees the name after {@code delay}, usually zero. Called once, also for a lost hold. The
     * future has already failed on return if the hold was lost before this call, and never fails as lost otherwise.
     */
    CompletableFuture<Void> release(Duration delay);
}
