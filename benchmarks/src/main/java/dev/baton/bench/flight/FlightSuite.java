package dev.baton.bench.flight;

import static dev.baton.bench.Metric.RATE;

import dev.baton.bench.Contender;
import dev.baton.bench.Load;
import dev.baton.bench.Resources;
import dev.baton.bench.Suite;
import dev.baton.bench.Target;
import dev.baton.bench.Trial;
import dev.baton.bench.Workload;
import dev.baton.test.RedisServer;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hits and cold starts. */
public final class FlightSuite {

    static final int THREADS = 50;

    private FlightSuite() {}

    public static Suite standard() {
        return new Suite(
                "flight",
                List.of(
                        warm("warm", "50 threads hit one key", 1),
                        warm("warm-spread", "50 threads hit random keys of 1,000", 1000),
                        cold("cold", "50 threads on 4 clients miss one key, whose build takes 200 ms", 1),
                        cold("cold-spread", "The same over 20 keys", 20)),
                List.of(
                        Target.of("warm", RATE, "baton").over("lock-then-check").atLeast(40),
                        Target.of("warm", RATE, "baton").over("spring-locking").atLeast(2),
                        Target.of("warm", RATE, "baton").over("get").atLeast(1),
                        Target.of("warm", RATE, "baton-local").over("get").atLeast(50),
                        Target.of("warm-spread", RATE, "baton").over("get").atLeast(1),
                        Target.of("cold", ColdStart.BUILDS, "baton").atMost(1),
                        Target.of("cold", ColdStart.WORST_LAG, "baton").atMost(20),
                        Target.of("cold-spread", ColdStart.BUILDS, "baton").atMost(1),
                        // In less than two builds' time, no build can have waited for another.
                        Target.of("cold-spread", ColdStart.ROUND, "baton")
                                .atMost(2.0 * ColdStart.BUILD.toMillis() - 1)));
    }

    static void check(Summary value, long id) {
        if (value.id() != id) {
            throw new IllegalStateException("Asked for " + id + " and got " + value);
        }
    }

    private static Workload warm(String name, String description, int keys) {
        return new Workload(
                name,
                description,
                Stream.of(Recipe.values())
                        .map(recipe -> new Contender(recipe.label(), resources -> hits(recipe, keys, resources)))
                        .toList());
    }

    private static Trial hits(Recipe recipe, int count, Resources resources) throws Exception {
        RedisServer redis = resources.add(RedisServer.start());
        Recipe.Client client = recipe.connect(redis.uri(), resources);
        List<String> keys =
                IntStream.range(0, count).mapToObj(id -> "key-" + id).toList();
        for (int id = 0; id < count; id++) {
            Summary value = Summary.of(id);
            check(client.get(keys.get(id), () -> value), id);
        }
        return Load.ofThreads(THREADS, caller -> {
                    int id = ThreadLocalRandom.current().nextInt(count);
                    long start = System.nanoTime();
                    // A miss would build a value that fails the check.
                    check(client.get(keys.get(id), () -> Summary.of(-1)), id);
                    return System.nanoTime() - start;
                })
                .withRedisCpu(List.of(redis));
    }

    private static Workload cold(String name, String description, int keys) {
        return new Workload(
                name,
                description,
                Stream.of(Recipe.BATON, Recipe.LOCK_THEN_CHECK, Recipe.SPRING, Recipe.SPRING_LOCKING)
                        .map(recipe -> new Contender(recipe.label(), resources -> {
                            String uri = resources.add(RedisServer.start()).uri();
                            return new ColdStart(
                                    Stream.generate(() -> recipe.connect(uri, resources))
                                            .limit(4)
                                            .toList(),
                                    keys);
                        }))
                        .toList());
    }
}
