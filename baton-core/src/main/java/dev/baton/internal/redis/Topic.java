package dev.baton.internal.redis;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Messages of one kind, on one channel per lane. */
public final class Topic {

    final String name;
    final Consumer<String> listener;
    final AtomicReferenceArray<@Nullable Subscription> subscriptions = new AtomicReferenceArray<>(Keyspace.LANES);

    Topic(String name, Consumer<String> listener) {
        this.name = name;
        this.listener = listener;
    }

    /** Returns the lane's subscription, or null if messages would not arrive now. */
    public @Nullable Subscription liveSubscription(int lane) {
        Subscription subscription = subscriptions.get(lane);
        return subscription != null && subscription.isLive() ? subscription : null;
    }
}
