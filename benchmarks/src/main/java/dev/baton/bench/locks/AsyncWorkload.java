package dev.baton.bench.locks;

import static dev.baton.bench.locks.LockClient.MAX_WAIT;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.Baton;
import dev.baton.bench.Contender;
import dev.baton.bench.Load;
import dev.baton.bench.Resources;
import dev.baton.bench.Workload;
import dev.baton.test.RedisServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;

/** A {@link LockLoad} with no work inside, through the asynchronous interfaces: a chain of futures for each thread. */
final class AsyncWorkload {

    private static final long WATCHDOG = -1;

    private interface Release {
        CompletionStage<?> start();
    }

    private interface AsyncClient {
        CompletionStage<Release> lock(Claim claim, int caller);
    }

    private AsyncWorkload() {}

    static Workload of(LockLoad load) {
        return new Workload(
                load.name() + "-async",
                "as " + load.name() + ", with chains of futures in place of threads",
                List.of(
                        contender(load, Library.BATON, AsyncWorkload::baton),
                        contender(load, Library.REDISSON, AsyncWorkload::redisson)));
    }

    private static Contender contender(
            LockLoad load, Library library, BiFunction<String, Resources, AsyncClient> connect) {
        return new Contender(library.label(), resources -> {
            RedisServer redis = resources.add(RedisServer.start());
            List<AsyncClient> clients = Stream.generate(() -> connect.apply(redis.uri(), resources))
                    .limit(load.clients())
                    .toList();
            Occupancy occupancy = Occupancy.inMemory(load.places());
            return Load.ofFutures(
                            load.clients() * load.threads(),
                            caller -> cycle(
                                    clients.get(caller % clients.size()),
                                    load.claims().apply(caller),
                                    caller,
                                    occupancy))
                    .withRedisCpu(List.of(redis));
        });
    }

    private static CompletionStage<Long> cycle(AsyncClient client, Claim claim, int caller, Occupancy occupancy) {
        long start = System.nanoTime();
        return client.lock(claim, caller).thenCompose(release -> {
            long waited = System.nanoTime() - start;
            try {
                occupancy.visit(claim, 0);
            } catch (InterruptedException | IllegalStateException e) {
                return release.start().thenCompose(released -> CompletableFuture.<Long>failedFuture(e));
            }
            return release.start().thenApply(released -> waited);
        });
    }

    private static AsyncClient baton(String uri, Resources resources) {
        Baton baton = resources.add(Baton.connect(uri));
        return (claim, caller) ->
                baton.lock(claim.name()).acquireAsync(MAX_WAIT).thenApply(lease -> lease::closeAsync);
    }

    private static AsyncClient redisson(String uri, Resources resources) {
        RedissonClient client = Library.redisson(uri, resources);
        return (claim, caller) -> {
            RLock lock = client.getLock(claim.name());
            return lock.tryLockAsync(MAX_WAIT.toSeconds(), WATCHDOG, SECONDS, caller)
                    .thenApply(acquired -> {
                        LockClient.requireAcquired(acquired);
                        return () -> lock.unlockAsync(caller);
                    });
        };
    }
}
