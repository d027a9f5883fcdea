package dev.baton.bench.flight;

import java.time.Instant;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** The value that every contender shares. */
public record Summary(long id, String title, Instant builtAt, List<Line> lines) {

    /** About 65 bytes of JSON. */
    public record Line(long project, String name, int points, boolean rising) {}

    /** Returns a builder of values with about this many bytes of JSON, which costs next to nothing to call. */
    static LongFunction<Summary> ofSize(int bytes) {
        Instant builtAt = Instant.parse("2027-01-02T03:04:05Z");
        List<Line> lines = IntStream.range(0, (bytes - 80) / 68)
                .mapToObj(i -> new Line(100_000 + i, "Project " + (10_000 + i), 100 + i % 900, i % 3 == 0))
                .toList();
        return id -> new Summary(id, "Ranking of the spring term", builtAt, lines);
    }

    void check(long asked) {
        if (id != asked) {
            throw new IllegalStateException("Asked for " + asked + " and got " + id);
        }
    }
}
