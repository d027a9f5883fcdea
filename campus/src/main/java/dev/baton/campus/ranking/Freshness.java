package dev.baton.campus.ranking;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

@Component
class Freshness {

    private final Duration freshFor;
    private final Weeks weeks;
    private final Clock clock;

    Freshness(@Value("${campus.ranking.fresh-for}") Duration freshFor, Weeks weeks, Clock clock) {
        this.freshFor = freshFor;
        this.weeks = weeks;
        this.clock = clock;
    }

    /** The time until a snapshot is too old or the counts reset, whichever comes first. */
    public Duration left(Snapshot.SnapshotView snapshot) {
        Instant created = snapshot.createdAt();
        Instant end = Collections.min(List.of(created.plus(freshFor), weeks.nextReset(created)));
        return Duration.between(clock.instant(), end);
    }
}
