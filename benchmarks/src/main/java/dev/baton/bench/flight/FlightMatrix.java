package dev.baton.bench.flight;

import dev.baton.bench.Contender;
import dev.baton.bench.Labels;
import dev.baton.bench.Load;
import dev.baton.bench.Resources;
import dev.baton.bench.Suite;
import dev.baton.bench.Trial;
import dev.baton.bench.Workload;
import dev.baton.bench.matrix.Shape;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Hits and misses of small and large values, through every interface on every {@link Shape}. */
public final class FlightMatrix {

    private enum Job {
        HIT_1KB(true, 1 << 10, 100),
        HIT_1MB(true, 1 << 20, 10),
        MISS_1KB(false, 1 << 10, 0),
        MISS_1MB(false, 1 << 20, 0);

        final boolean hits;
        final int bytes;
        /** How many keys are hit, unless they are skewed. */
        final int keys;

        Job(boolean hits, int bytes, int keys) {
            this.hits = hits;
            this.bytes = bytes;
            this.keys = keys;
        }
    }

    private enum Via {
        GET,
        ASYNC,
        ANNOTATION,
        CACHEABLE,
        HTTP
    }

    /**
     * Each job meets every interface, and every shape that it can: misses have no skew, since each key is new, and the
     * heap cannot hold a megabyte for each of 10,000 callers, or the copies that 500 make as they store one.
     */
    private static final Set<String> COVERING = Set.of(
            "hit-1kb/get/skewed",
            "hit-1kb/get/threads-2",
            "hit-1kb/async/threads-500",
            "hit-1kb/annotation/virtual-10000",
            "hit-1kb/cacheable/long-names",
            "hit-1kb/http/link-1ms",
            "hit-1mb/get/threads-500",
            "hit-1mb/async/link-1ms",
            "hit-1mb/annotation/long-names",
            "hit-1mb/cacheable/threads-2",
            "hit-1mb/http/skewed",
            "miss-1kb/get/virtual-10000",
            "miss-1kb/async/link-1ms",
            "miss-1kb/annotation/threads-2",
            "miss-1kb/cacheable/threads-500",
            "miss-1kb/http/long-names",
            "miss-1mb/get/link-1ms",
            "miss-1mb/async/threads-2",
            "miss-1mb/annotation/long-names",
            "miss-1mb/cacheable/link-1ms",
            "miss-1mb/http/threads-2");

    private final Job job;
    private final Via via;
    private final Shape shape;

    private FlightMatrix(Job job, Via via, Shape shape) {
        this.job = job;
        this.via = via;
        this.shape = shape;
    }

    public static Suite suite() {
        return Shape.matrix(
                "flight-matrix",
                Job.values(),
                Via.values(),
                (name, job, via, shape) -> new FlightMatrix(job, via, shape).workload(name));
    }

    private Workload workload(String name) {
        // The locking writer would serve 10,000 pollers one at a time.
        boolean lockingEnds = job.hits || shape != Shape.VIRTUAL_10000;
        return new Workload(
                name,
                shape.description() + (job.hits ? " (" + shape.names(job.keys) + ")" : " (each new)"),
                Stream.of(Recipe.BATON, Recipe.GET, Recipe.SPRING, Recipe.SPRING_LOCKING)
                        .filter(recipe -> recipe != Recipe.SPRING_LOCKING || lockingEnds)
                        .map(recipe -> new Contender(
                                Labels.of(recipe),
                                recipe.role(),
                                resources -> shape.open(resources, uri -> trial(recipe, uri, resources))))
                        .toList(),
                (job.hits ? "hits" : "misses") + (via == Via.HTTP ? " over HTTP" : ""),
                COVERING.contains(name) && shape.isRunnable());
    }

    private Trial trial(Recipe recipe, String uri, Resources resources) throws Exception {
        int keys = shape.names(job.keys);
        Demand demand = job.hits ? Demand.hits(job.bytes, keys, shape.draw(keys)) : Demand.misses(job.bytes);
        if (via == Via.ASYNC) {
            return asFutures(demand, shape.connect(() -> recipe.connectAsync(uri, demand.ttl(), resources)));
        }
        CachedBeans beans = new CachedBeans(recipe, via == Via.CACHEABLE, demand, shape);
        List<Demand.Asker> clients = shape.connect(() -> switch (via) {
            case HTTP -> beans.overHttp(uri, resources);
            case ANNOTATION, CACHEABLE -> beans.direct(uri, resources);
            default -> demand.asking(recipe.connect(uri, demand.ttl(), resources), shape.padding());
        });
        return demand.checking(clients.get(0), shape.onThreads(demand.cycle(clients)));
    }

    private Trial asFutures(Demand demand, List<Recipe.AsyncClient> clients) throws Exception {
        BiFunction<Integer, Long, CompletionStage<Void>> ask = (caller, id) -> clients.get(caller % clients.size())
                .get(shape.padding() + id, () -> CompletableFuture.completedFuture(demand.build(id)))
                .thenAccept(value -> value.check(id));
        return demand.checking(
                id -> ask.apply(0, id).toCompletableFuture().join(), Load.ofFutures(shape.callers, caller -> {
                    long start = System.nanoTime();
                    return ask.apply(caller, demand.nextId()).thenApply(done -> System.nanoTime() - start);
                }));
    }
}
