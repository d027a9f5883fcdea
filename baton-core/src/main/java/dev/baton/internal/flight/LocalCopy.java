package dev.baton.internal.flight;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.baton.internal.redis.Subscription;
import dev.baton.internal.redis.Topic;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Values of one name in this process's memory.
 *
 * <p>An empty entry goes in <em>before</em> the read that fills it, and names the subscription that is live then. A
 * push that follows removes the entry, filled or not, so a read that was overtaken fills nothing. An entry counts only
 * while its subscription is unbroken, since otherwise a push may have been missed.
 */
final class LocalCopy<V extends @Nullable Object> {

    private static final byte[] NOT_KEPT = {};

    static final class Entry<V extends @Nullable Object> {
        private final Subscription subscription;
        private long expiresAt;
        private volatile @Nullable Found<V> found;

        private Entry(Subscription subscription) {
            this.subscription = subscription;
        }

        /** The first read to return wins: it began after this entry went in, as did any other. */
        synchronized void fill(V value, long readAt, long ttlMillis) {
            if (found == null) {
                long ttl = TimeUnit.MILLISECONDS.toNanos(ttlMillis - 1);
                this.expiresAt = readAt + ttl - ttl / 100; // Allows for clock drift.
                found = new Found<>(value, NOT_KEPT);
            }
        }

        private boolean isOutdated() {
            return !subscription.isLive() || (found != null && System.nanoTime() - expiresAt >= 0);
        }
    }

    final String prefix;
    private final Topic changes;
    private final ConcurrentMap<String, Entry<V>> entries;

    LocalCopy(String prefix, int maxValues, Topic changes) {
        this.prefix = prefix;
        this.changes = changes;
        this.entries = Caffeine.newBuilder()
                .maximumSize(maxValues)
                .<String, Entry<V>>build()
                .asMap();
    }

    /** Returns the value, without its stored form, if its entry still counts. */
    @Nullable
    Found<V> find(String key) {
        Entry<V> entry = entries.get(key);
        Found<V> found = entry == null ? null : entry.found;
        return entry == null || entry.isOutdated() ? null : found;
    }

    /** Returns the entry for a read that is yet to be sent, or null while no push would arrive. */
    @Nullable
    Entry<V> prepare(String key, int lane) {
        Subscription subscription = changes.liveSubscription(lane);
        if (subscription == null) {
            entries.remove(key);
            return null;
        }
        return entries.compute(key, (same, old) -> old == null || old.isOutdated() ? new Entry<>(subscription) : old);
    }

    /** Gives up the place of an entry whose read found nothing. */
    void discard(String key, Entry<V> entry) {
        entries.remove(key, entry);
    }

    void drop(String key) {
        entries.remove(key);
    }

    void dropAll() {
        entries.clear();
    }
}
