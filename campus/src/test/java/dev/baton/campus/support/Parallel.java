package dev.baton.campus.support;

import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

public final class Parallel {

    private Parallel() {}

    /** Runs a task for each index below the count, on a few threads, and returns the results in order. */
    public static <T> List<T> map(int count, int threads, IntFunction<T> task) {
        List<T> results = Collections.synchronizedList(new ArrayList<>(Collections.nCopies(count, null)));
        AtomicInteger next = new AtomicInteger();
        Race.run(threads, thread -> {
                    for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
                        results.set(i, task.apply(i));
                    }
                    return null;
                })
                .forEach(Outcome::get);
        return results;
    }

    /** Returns the callers' values, or throws the first one's failure. */
    public static <T> List<T> values(List<Outcome<T>> outcomes) {
        return outcomes.stream().map(Outcome::get).toList();
    }
}
