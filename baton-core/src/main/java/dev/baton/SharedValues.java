package dev.baton;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Values of one name and type, each computed once across all processes and kept in Redis for a time. Instances are
 * thread-safe and meant to be kept.
 *
 * <p>Keys are exact, and may be empty. A name and key together have at most 1,000 bytes of UTF-8. A value is stored as
 * JSON of the declared type, of at most 8 MiB; null is a value too. A stored value that does not fit the declared type
 * counts as absent.
 *
 * <p>A caller who arrives after an eviction never receives a value whose load began before it, except, briefly, from
 * the {@linkplain SharedValuesBuilder#localCopies local copy} of another process than the evicting one.
 */
public interface SharedValues<V extends @Nullable Object> {

    /**
     * Returns the stored value, or waits for another caller's load, or runs the loader on this thread, at most once,
     * and publishes its result.
     *
     * <p>A loader's exception is not stored. The callers who wait for it in this process get that same exception, even
     * a checked one; another process then tries its own loader. A result that cannot be published, because it was
     * evicted meanwhile or Redis failed, is still returned.
     *
     * @throws LockBusyException if another caller's load outlasted the {@linkplain SharedValuesBuilder#maxWait wait}
     * @throws LockUnavailableException if Redis did not answer; the loader has not run
     * @throws LockInterruptedException if the thread was interrupted while it waited; its flag stays set
     * @throws IllegalStateException if the loader asks for its own key, or its result is too large or would not be
     *     read back as it is
     */
    <E extends Throwable> V get(String key, NamedLock.Body<V, E> loader) throws E;

    /**
     * Like {@link #get}, but blocks no thread. The loader is called, and the future completed, on the {@linkplain
     * BatonBuilder#executor callback executor}. Cancelling the future ends a wait, but not a load that has begun.
     */
    CompletableFuture<V> getAsync(String key, Supplier<? extends CompletionStage<? extends V>> loader);

    /** Returns the stored value, unless there is none, it is past its TTL, or it is null. It never waits for a load. */
    Optional<V> peek(String key);

    /** Like {@link #peek}, but blocks no thread. */
    CompletableFuture<Optional<V>> peekAsync(String key);

    /**
     * Deletes the value and voids a load in progress, in one step. Call it after the change has committed; under the
     * Spring starter, a call inside a transaction takes effect at its commit.
     *
     * @throws LockUnavailableException if Redis did not answer; the eviction is then repeated in the background
     */
    void evict(String key);

    /** Like {@link #evict}, but blocks no thread. */
    CompletableFuture<Void> evictAsync(String key);

    /** Like {@link #evict} for every key of this name. It scans Redis, so its time grows with all keys there. */
    void evictAll();
}
