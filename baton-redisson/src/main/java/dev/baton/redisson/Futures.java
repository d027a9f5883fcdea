package dev.baton.redisson;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

final class Futures {

    private Futures() {}

    /** Makes a call to Redisson that fails only through its future, and that nobody can cancel. */
    static <T> CompletableFuture<T> of(Supplier<? extends CompletionStage<T>> call) {
        return CompletableFuture.completedFuture(call).thenCompose(Supplier::get);
    }

    /** Strips the wrapper that dependent stages add. */
    static Throwable cause(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
