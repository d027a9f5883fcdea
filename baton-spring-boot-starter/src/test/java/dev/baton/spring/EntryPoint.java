package dev.baton.spring;

import dev.baton.Lease;
import dev.baton.LockInterruptedException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;

/** The ways into a lock, each made to look like a call that blocks. */
enum EntryPoint {
    BLOCKING,
    ASYNC,
    ANNOTATION;

    <T> T run(Fleet.Instance instance, Ask ask, List<String> keys, Function<Lease, T> body) {
        return switch (this) {
            case BLOCKING -> ask.lock(instance.baton(), keys).call(ask.maxWait(), () -> body.apply(Lease.current()));
            case ANNOTATION ->
                ask.annotated(instance.context().getBean(Ask.Methods.class), keys, () -> body.apply(Lease.current()));
            case ASYNC -> {
                Lease lease = resultOf(ask.lock(instance.baton(), keys).acquireAsync(ask.maxWait()));
                try {
                    yield body.apply(lease);
                } finally {
                    resultOf(lease.closeAsync());
                }
            }
        };
    }

    /** Cancelling is to a future what an interrupt is to a thread. */
    private static <T> T resultOf(CompletableFuture<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            future.cancel(true);
            Thread.currentThread().interrupt();
            throw new LockInterruptedException("cancelled");
        } catch (ExecutionException e) {
            throw (RuntimeException) e.getCause();
        }
    }
}
