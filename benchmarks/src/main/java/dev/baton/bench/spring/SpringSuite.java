package dev.baton.bench.spring;

import static dev.baton.bench.Metric.RATE;

import dev.baton.bench.Contender;
import dev.baton.bench.Labels;
import dev.baton.bench.Suite;
import dev.baton.bench.Target;
import dev.baton.bench.Workload;
import java.util.List;
import java.util.stream.Stream;

/** What the annotation costs, and a locked JPA update on MariaDB. */
public final class SpringSuite {

    private SpringSuite() {}

    public static Suite standard() {
        return new Suite(
                "spring",
                List.of(
                        new Workload(
                                "annotation",
                                "1 thread, the annotation beside NamedLock.call, on an engine that grants at once",
                                List.of(new Contender("baton", AnnotationCost::open))),
                        jpa("jpa-spread", "each with a row of its own", false),
                        jpa("jpa-hot", "all on one row", true)),
                List.of(
                        Target.of("annotation", AnnotationCost.ADDED, "baton").atMost(5),
                        Target.of("jpa-hot", RATE, "baton")
                                .over("redisson-aspect")
                                .atLeast(1.5),
                        Target.of("jpa-spread", RATE, "baton")
                                .over("redisson-aspect")
                                .atLeast(1)));
    }

    private static Workload jpa(String name, String rows, boolean hot) {
        return new Workload(
                name,
                JpaUpdate.INSTANCES + " instances x " + JpaUpdate.THREADS_EACH + " threads update on MariaDB, " + rows,
                Stream.of(Locking.values())
                        .map(locking ->
                                new Contender(Labels.of(locking), resources -> JpaUpdate.open(locking, hot, resources)))
                        .toList());
    }
}
