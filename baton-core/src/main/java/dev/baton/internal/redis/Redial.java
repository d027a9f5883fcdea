package dev.baton.internal.redis;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisException;
import io.lettuce.core.api.StatefulConnection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One connection, opened when first needed and again after it breaks. */
final class Redial<C extends StatefulConnection<?, ?>> {

    private static final long PAUSE_AFTER_FAILURE = TimeUnit.MILLISECONDS.toNanos(50);

    private final Supplier<CompletableFuture<C>> dial;
    private @Nullable CompletableFuture<C> current;
    private long dialledAt;
    private boolean closed;

    Redial(Supplier<CompletableFuture<C>> dial) {
        this.dial = dial;
    }

    synchronized CompletableFuture<C> get() {
        if (closed) {
            return CompletableFuture.failedFuture(new RedisException("Connection is closed"));
        }
        if (current == null || isSpent(current)) {
            hangUp();
            dialledAt = System.nanoTime();
            current = CompletableFuture.completedFuture(dial).thenCompose(Supplier::get);
        }
        return current;
    }

    /** Drops the connection; the next use opens another. */
    synchronized void hangUp() {
        if (current != null) {
            var unused = current.thenCompose(Redial::closeOnce);
            current = null;
        }
    }

    synchronized void stopDialling() {
        closed = true;
    }

    void close() {
        stopDialling();
        hangUp();
    }

    /** Lettuce closes its connections at shutdown, and warns of a second close. */
    private static CompletableFuture<Void> closeOnce(StatefulConnection<?, ?> connection) {
        return connection instanceof RedisChannelHandler<?, ?> handler && handler.isClosed()
                ? CompletableFuture.completedFuture(null)
                : connection.closeAsync();
    }

    private boolean isSpent(CompletableFuture<C> connection) {
        if (connection.isCompletedExceptionally()) {
            return System.nanoTime() - dialledAt > PAUSE_AFTER_FAILURE;
        }
        return connection.isDone() && !connection.join().isOpen();
    }
}
