package dev.baton.bench.flight;

import dev.baton.bench.Metric;
import dev.baton.bench.Sample;
import dev.baton.bench.Trial;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.function.ToDoubleFunction;

/** Rounds in which all callers, spread over the clients, ask at once for keys that nobody has built. */
final class ColdStart implements Trial {

    static final Duration BUILD = Duration.ofMillis(200);
    static final Metric BUILDS = new Metric("Builds per key");
    static final Metric LAG = new Metric("Last caller after the build, ms");
    static final Metric WORST_LAG = new Metric("... in the worst round, ms");
    static final Metric ROUND = new Metric("All served, ms");

    private record Call(long startedAt, long endedAt, long sinceBuild) {}

    private record Round(double builds, double lagMillis, double millis) {}

    private final List<Recipe.Client> clients;
    private final int keys;
    private final AtomicLong builds = new AtomicLong();
    private final LongFunction<Summary> values = Summary.ofSize(FlightSuite.VALUE_BYTES);
    private int rounds;

    ColdStart(List<Recipe.Client> clients, int keys) {
        this.clients = clients;
        this.keys = keys;
    }

    @Override
    public Sample measure(Duration duration) {
        List<Round> done = new ArrayList<>();
        long deadline = System.nanoTime() + duration.toNanos();
        do {
            done.add(round("round-" + rounds++ + "-"));
        } while (System.nanoTime() - deadline < 0);
        int last = done.size() - 1;
        return Sample.of(BUILDS, ranked(done, Round::builds, last))
                .with(LAG, ranked(done, Round::lagMillis, done.size() / 2))
                .with(WORST_LAG, ranked(done, Round::lagMillis, last))
                .with(ROUND, ranked(done, Round::millis, done.size() / 2));
    }

    private Round round(String prefix) {
        long buildsBefore = builds.get();
        // Counted from the loader's return, which is a little before the publication.
        Map<String, Long> firstBuilt = new ConcurrentHashMap<>();
        List<Call> calls = Race.<Call>run(FlightSuite.THREADS, caller -> {
                    String key = prefix + caller % keys;
                    // The callers of one key are on different clients.
                    Recipe.Client client = clients.get((caller % keys + caller / keys) % clients.size());
                    long startedAt = System.nanoTime();
                    Summary value = client.get(key, () -> {
                        builds.incrementAndGet();
                        Thread.sleep(BUILD.toMillis());
                        firstBuilt.putIfAbsent(key, System.nanoTime());
                        return values.apply(key.hashCode());
                    });
                    long endedAt = System.nanoTime();
                    value.check(key.hashCode());
                    return new Call(startedAt, endedAt, endedAt - firstBuilt.getOrDefault(key, startedAt));
                })
                .stream()
                .map(Outcome::get)
                .toList();
        long first = calls.stream().mapToLong(Call::startedAt).min().orElseThrow();
        return new Round(
                (builds.get() - buildsBefore) / (double) keys,
                calls.stream().mapToLong(Call::sinceBuild).max().orElseThrow() / 1e6,
                (calls.stream().mapToLong(Call::endedAt).max().orElseThrow() - first) / 1e6);
    }

    private static double ranked(List<Round> rounds, ToDoubleFunction<Round> figure, int rank) {
        return rounds.stream().mapToDouble(figure).sorted().toArray()[rank];
    }
}
