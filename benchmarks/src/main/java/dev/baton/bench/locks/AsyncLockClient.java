package dev.baton.bench.locks;

import dev.baton.bench.Load;
import dev.baton.bench.Trial;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.IntFunction;

/** A {@link LockClient} through its library's asynchronous interface. */
@FunctionalInterface
interface AsyncLockClient {

    interface Release {
        CompletionStage<?> start();
    }

    /** The caller's number stands in for a thread id. */
    CompletionStage<Release> lock(Claim claim, int caller);

    static Release granted(boolean acquired, Release release) {
        LockClient.requireAcquired(acquired);
        return release;
    }

    /** Returns a trial with a chain of futures for each caller, which checks exclusion while it times them. */
    static Trial trial(List<AsyncLockClient> clients, int callers, IntFunction<Claim> claims, Section inside) {
        return Load.ofFutures(callers, caller -> {
            Claim claim = claims.apply(caller);
            long start = System.nanoTime();
            return clients.get(caller % clients.size()).lock(claim, caller).thenCompose(release -> {
                try {
                    long waited = inside.visit(claim) - start;
                    return release.start().thenApply(released -> waited);
                } catch (Exception e) {
                    return release.start().thenCompose(released -> CompletableFuture.<Long>failedFuture(e));
                }
            });
        });
    }
}
