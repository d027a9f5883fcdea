package dev.baton.bench.flight;

import dev.baton.bench.Load;
import dev.baton.bench.Metric;
import dev.baton.bench.Sample;
import dev.baton.bench.Trial;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntSupplier;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;

/** What callers ask for: stored values, or values that nobody has asked for before. It checks that they get just that. */
final class Demand {

    /** One way to ask for a value. It throws if it gets another. */
    interface Asker {
        void ask(long id) throws Exception;
    }

    private final LongFunction<Summary> values;
    private final int stored;
    private final LongSupplier ids;
    private final LongAdder builds = new LongAdder();

    private Demand(int bytes, int stored, LongSupplier ids) {
        this.values = Summary.ofSize(bytes);
        this.stored = stored;
        this.ids = ids;
    }

    static Demand hits(int bytes, int keys, IntSupplier draw) {
        return new Demand(bytes, keys, draw::getAsInt);
    }

    static Demand misses(int bytes) {
        return new Demand(bytes, 0, new AtomicLong()::incrementAndGet);
    }

    /** Short for misses, which would otherwise fill the memory. */
    Duration ttl() {
        return stored > 0 ? Duration.ofHours(1) : Duration.ofMillis(250);
    }

    long nextId() {
        return ids.getAsLong();
    }

    Summary build(long id) {
        builds.increment();
        return values.apply(id);
    }

    Asker asking(Recipe.Client client, String padding) {
        return id -> client.get(padding + id, () -> build(id)).check(id);
    }

    Load.Cycle cycle(List<Asker> clients) {
        return caller -> {
            long id = nextId();
            long start = System.nanoTime();
            clients.get(caller % clients.size()).ask(id);
            return System.nanoTime() - start;
        };
    }

    /** Stores what is to be hit, and returns a trial that fails if a hit built its value or a miss did not. */
    Trial checking(Asker filler, Trial trial) throws Exception {
        for (int id = 0; id < stored; id++) {
            filler.ask(id);
        }
        return duration -> {
            builds.reset();
            Sample sample = trial.measure(duration);
            long due = stored > 0 ? 0 : Math.round(sample.get(Metric.CYCLES));
            if (builds.sum() != due) {
                throw new IllegalStateException(builds + " values were built, not " + due);
            }
            return sample;
        };
    }
}
