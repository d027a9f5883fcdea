package dev.baton.bench.locks;

import static dev.baton.bench.Metric.P99_WAIT;
import static dev.baton.bench.Metric.RATE;
import static dev.baton.bench.Metric.REDIS_CPU;

import dev.baton.bench.Contender;
import dev.baton.bench.Labels;
import dev.baton.bench.Suite;
import dev.baton.bench.Target;
import dev.baton.bench.Workload;
import dev.baton.test.RedisServer;
import java.util.List;
import java.util.stream.Stream;

/** The timed lock suites and their targets. */
public final class LockSuites {

    private static final List<Library> EXCLUSIVE_LOCKS = List.of(
            Library.BATON,
            Library.REDISSON,
            Library.REDISSON_FAIR,
            Library.REDISSON_FENCED,
            Library.SPRING,
            Library.SPRING_PUBSUB,
            Library.SETNX);

    private LockSuites() {}

    /** The exclusive lock. Spread comes first because its high rates warm every library up soonest. */
    public static Suite exclusive() {
        return new Suite(
                "lock",
                List.of(
                        exclusive(LockLoad.SPREAD),
                        exclusive(LockLoad.HOT),
                        exclusive(LockLoad.DUEL),
                        exclusive(LockLoad.RELAY),
                        exclusive(
                                LockLoad.SOLO,
                                Library.BATON_CLOSE_ASYNC,
                                Library.REDISSON_UNLOCK_ASYNC,
                                Library.TWO_PINGS,
                                Library.SCRIPT_ON_JEDIS),
                        exclusive(LockLoad.WORK, Library.IN_JVM),
                        async(LockLoad.SPREAD),
                        async(LockLoad.HOT)),
                List.of(
                        Target.of("spread", RATE, "baton").over("redisson").atLeast(4),
                        Target.of("spread", RATE, "baton").over("spring").atLeast(2),
                        Target.of("spread", RATE, "baton").over("spring-pubsub").atLeast(2),
                        Target.of("spread", REDIS_CPU, "baton").over("redisson").atMost(0.25),
                        Target.of("hot", RATE, "baton").over("redisson").atLeast(8),
                        Target.of("hot", REDIS_CPU, "baton").over("redisson").atMost(0.25),
                        Target.of("duel", RATE, "baton").over("redisson").atLeast(2),
                        Target.of("solo", RATE, "baton").over("redisson").atLeast(1),
                        Target.of("solo", RATE, "baton-close-async")
                                .over("redisson")
                                .atLeast(1.6),
                        Target.of("work", RATE, "baton").over("in-jvm").atLeast(0.95),
                        Target.of("work", P99_WAIT, "baton").over("redisson").atMost(0.25)));
    }

    /** The other lock kinds, each beside Redisson's matching type. */
    public static Suite kinds() {
        return new Suite(
                "kinds",
                List.of(
                        workload(LockLoad.FAIR, Feature.FAIR.libraries.stream()),
                        workload(LockLoad.READ_MOSTLY, Feature.READ_MOSTLY.libraries.stream()),
                        workload(LockLoad.TRANSFER, Feature.LOCK_ALL.libraries.stream()),
                        workload(LockLoad.SEMAPHORE, Feature.SEMAPHORE.libraries.stream()),
                        handOff()),
                List.of(
                        Target.of("fair", RATE, "baton-fair")
                                .over("redisson-fair")
                                .atLeast(3),
                        Target.of("read-mostly", RATE, "baton-read-write")
                                .over("redisson-read-write")
                                .atLeast(2),
                        Target.of("transfer", RATE, "baton-all")
                                .over("redisson-multi")
                                .atLeast(2),
                        Target.of("semaphore", RATE, "baton-semaphore")
                                .over("redisson-expirable")
                                .atLeast(2),
                        Target.of("hand-off", REDIS_CPU, "baton-fair-1000")
                                .over("baton-fair-10")
                                .atMost(2)));
    }

    /** The contended workloads again, with each client in its own JVM. */
    public static Suite separateJvms() {
        List<Workload> workloads = ClientJvm.LOADS.stream()
                .map(load -> new Workload(
                        load.name(),
                        load.description() + ", a JVM per client",
                        Stream.of(Library.BATON, Library.REDISSON, Library.SPRING_PUBSUB, Library.SETNX)
                                .map(library -> ClientJvm.contender(load, library))
                                .toList()))
                .toList();
        return new Suite(
                "jvms",
                workloads,
                List.of(
                        Target.of("hot", RATE, "baton").over("redisson").atLeast(8),
                        Target.of("duel", RATE, "baton").over("redisson").atLeast(2)));
    }

    /**
     * Uses the fair lock, since each of its callers has its own place in Redis's queue. Redisson's is left out: with
     * default settings it runs out of subscriptions at this many waiters.
     */
    private static Workload handOff() {
        List<Contender> contenders = Stream.of(10, 1000)
                .map(callers -> contender(
                        "baton-fair-" + callers, LockLoad.oneName("hand-off", 2, callers / 2), Library.BATON_FAIR))
                .toList();
        return new Workload("hand-off", "10 or 1,000 threads of 2 clients queue for one fair lock", contenders);
    }

    private static Workload async(LockLoad load) {
        return new Workload(
                load.name() + "-async",
                "as " + load.name() + ", with chains of futures in place of threads",
                Stream.of(Library.BATON, Library.REDISSON, Library.SETNX)
                        .map(library -> new Contender(Labels.of(library), library.role(), resources -> {
                            RedisServer redis = resources.add(RedisServer.start());
                            return load.asFutures(() -> library.connectAsync(redis.uri(), resources))
                                    .withRedisCpu(List.of(redis));
                        }))
                        .toList());
    }

    private static Workload exclusive(LockLoad load, Library... more) {
        return workload(load, Stream.concat(EXCLUSIVE_LOCKS.stream(), Stream.of(more)));
    }

    private static Workload workload(LockLoad load, Stream<Library> libraries) {
        return new Workload(
                load.name(),
                load.description(),
                libraries
                        .map(library -> contender(Labels.of(library), load, library))
                        .toList());
    }

    private static Contender contender(String name, LockLoad load, Library library) {
        return new Contender(name, library.role(), resources -> {
            RedisServer redis = resources.add(RedisServer.start());
            return load.inThisJvm(() -> library.connect(redis.uri(), resources)).withRedisCpu(List.of(redis));
        });
    }
}
