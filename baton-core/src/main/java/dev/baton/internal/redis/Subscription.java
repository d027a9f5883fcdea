package dev.baton.internal.redis;

import io.lettuce.core.api.StatefulConnection;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One unbroken stretch of listening to one channel. Once it has ended, it never comes back. */
public final class Subscription {

    private static final long RETRY_AFTER_REFUSAL = TimeUnit.SECONDS.toNanos(30);

    final Node node;
    private final long startedAt = System.nanoTime();
    private volatile @Nullable StatefulConnection<?, ?> confirmedOn;
    private volatile boolean ended;
    private volatile boolean refused;

    Subscription(Node node) {
        this.node = node;
    }

    /** Tells whether every message since this was first true has been delivered, or is on its way. */
    public boolean isLive() {
        StatefulConnection<?, ?> connection = confirmedOn;
        return connection != null && !ended && connection.isOpen();
    }

    void confirm(StatefulConnection<?, ?> connection) {
        confirmedOn = connection;
    }

    void end(boolean refused) {
        this.refused = refused;
        ended = true;
    }

    boolean needsReplacing() {
        if (refused) {
            return System.nanoTime() - startedAt > RETRY_AFTER_REFUSAL;
        }
        return ended || (confirmedOn != null && !isLive());
    }
}
