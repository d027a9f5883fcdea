package dev.baton.bench.flight;

import static dev.baton.bench.Metric.RATE;

import dev.baton.bench.Contender;
import dev.baton.bench.Labels;
import dev.baton.bench.Load;
import dev.baton.bench.Resources;
import dev.baton.bench.Suite;
import dev.baton.bench.Target;
import dev.baton.bench.Trial;
import dev.baton.bench.Workload;
import dev.baton.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Many callers on one key: hits and cold starts. */
public final class FlightSuite {

    static final int THREADS = 50;
    static final int VALUE_BYTES = 150;

    private FlightSuite() {}

    public static Suite standard() {
        return new Suite(
                "flight",
                List.of(
                        warm(),
                        cold("cold", "50 threads on 4 clients miss one key, whose build takes 200 ms", 1),
                        cold("cold-spread", "The same over 20 keys", 20)),
                List.of(
                        Target.of("warm", RATE, "baton").over("lock-then-check").atLeast(40),
                        Target.of("warm", RATE, "baton").over("spring-locking").atLeast(2),
                        Target.of("warm", RATE, "baton").over("get").atLeast(1),
                        Target.of("warm", RATE, "baton-local").over("get").atLeast(50),
                        Target.of("cold", ColdStart.BUILDS, "baton").atMost(1),
                        Target.of("cold", ColdStart.WORST_LAG, "baton").atMost(20),
                        Target.of("cold-spread", ColdStart.BUILDS, "baton").atMost(1),
                        // In less than two builds' time, no build can have waited for another.
                        Target.of("cold-spread", ColdStart.ROUND, "baton")
                                .atMost(2.0 * ColdStart.BUILD.toMillis() - 1)));
    }

    private static Workload warm() {
        return new Workload(
                "warm",
                "50 threads hit one key",
                Stream.of(Recipe.values())
                        .map(recipe ->
                                new Contender(Labels.of(recipe), recipe.role(), resources -> hits(recipe, resources)))
                        .toList());
    }

    private static Trial hits(Recipe recipe, Resources resources) throws Exception {
        RedisServer redis = resources.add(RedisServer.start());
        Demand demand = Demand.hits(VALUE_BYTES, 1, () -> 0);
        Demand.Asker client = demand.asking(recipe.connect(redis.uri(), demand.ttl(), resources), "");
        return demand.checking(client, Load.ofThreads(THREADS, demand.cycle(List.of(client))))
                .withRedisCpu(List.of(redis));
    }

    private static Workload cold(String name, String description, int keys) {
        return new Workload(
                name,
                description,
                Stream.of(Recipe.BATON, Recipe.LOCK_THEN_CHECK, Recipe.SPRING, Recipe.SPRING_LOCKING)
                        .map(recipe -> new Contender(Labels.of(recipe), resources -> {
                            String uri = resources.add(RedisServer.start()).uri();
                            return new ColdStart(
                                    Stream.generate(() -> recipe.connect(uri, Duration.ofHours(1), resources))
                                            .limit(4)
                                            .toList(),
                                    keys);
                        }))
                        .toList());
    }
}
