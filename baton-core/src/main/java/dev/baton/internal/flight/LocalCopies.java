package dev.baton.internal.flight;

import dev.baton.internal.redis.RedisLink;
import dev.baton.internal.redis.Topic;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The local copies of one Baton, and their one subscription, which starts with the first of them. */
final class LocalCopies {

    private final RedisLink link;
    private final List<WeakReference<LocalCopy<?>>> copies = new CopyOnWriteArrayList<>();
    private @Nullable Topic changes;

    LocalCopies(RedisLink link) {
        this.link = link;
    }

    synchronized <V extends @Nullable Object> LocalCopy<V> create(String prefix, int maxValues) {
        if (changes == null) {
            changes = link.subscribe("changes", this::onPush);
        }
        LocalCopy<V> copy = new LocalCopy<>(prefix, maxValues, changes);
        copies.removeIf(unused -> unused.refersTo(null));
        copies.add(new WeakReference<>(copy));
        return copy;
    }

    void drop(String id) {
        forEachCovering(id, copy -> copy.drop(id.substring(copy.prefix.length())));
    }

    void dropAll(String prefix) {
        forEachCovering(prefix, LocalCopy::dropAll);
    }

    /** Reads {@code =<id>} or {@code *<start of a name's ids>}. */
    private void onPush(String message) {
        if (message.startsWith("=")) {
            drop(message.substring(1));
        } else if (message.startsWith("*")) {
            dropAll(message.substring(1));
        }
    }

    private void forEachCovering(String id, Consumer<LocalCopy<?>> action) {
        for (WeakReference<LocalCopy<?>> reference : copies) {
            LocalCopy<?> copy = reference.get();
            if (copy != null && id.startsWith(copy.prefix)) {
                action.accept(copy);
            }
        }
    }
}
