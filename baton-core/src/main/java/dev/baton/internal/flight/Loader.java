package dev.baton.internal.flight;

import dev.baton.NamedLock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A caller's code for one key. While it runs, its thread knows the key, so that asking for it again is refused. */
record Loader<V extends @Nullable Object>(
        Flights flights, Slot slot, NamedLock.Body<? extends CompletionStage<? extends V>, ?> body) {

    private static final ThreadLocal<List<Loader<?>>> RUNNING = ThreadLocal.withInitial(ArrayList::new);

    void refuseRecursion() {
        for (Loader<?> outer : RUNNING.get()) {
            if (outer.flights.equals(flights) && outer.slot.equals(slot)) {
                throw new IllegalStateException(
                        "The loader of '" + slot.id() + "' asked for its own key, and would wait for itself");
            }
        }
    }

    /** Never throws. A failure is wrapped exactly once, so the caller gets the very exception that was thrown. */
    CompletableFuture<V> run() {
        List<Loader<?>> running = RUNNING.get();
        running.add(this);
        try {
            CompletionStage<? extends V> stage = body.run();
            if (stage == null) {
                throw new IllegalStateException("The loader of '" + slot.id() + "' returned null in place of a future");
            }
            return CompletableFuture.completedFuture(stage).thenCompose(same -> same.<V>thenApply(value -> value));
        } catch (Throwable failure) {
            return CompletableFuture.failedFuture(new CompletionException(failure));
        } finally {
            running.remove(running.size() - 1);
        }
    }
}
