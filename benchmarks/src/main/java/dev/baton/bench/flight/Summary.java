package dev.baton.bench.flight;

import java.time.Instant;
import java.util.List;

/** The value that every contender shares: about 100 bytes of JSON. */
public record Summary(long id, String title, Instant builtAt, List<Long> totals) {

    static Summary of(long id) {
        return new Summary(
                id,
                "Ranking of the spring term",
                Instant.parse("2027-01-02T03:04:05Z"),
                List.of(310L, 290L, 120L, 45L));
    }
}
