package dev.baton.campus.support;

import java.time.Clock;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;

/** A running clock that a test can put forward. */
public final class TestClock extends Clock {

    private final Clock system = Clock.tickMillis(ZoneId.of("Asia/Seoul"));
    private volatile Duration ahead = Duration.ZERO;

    public void advanceTo(Instant time) {
        ahead = Duration.between(system.instant(), time);
    }

    public void advance(Duration time) {
        advanceTo(instant().plus(time));
    }

    /** Moves to a time of the next such day, which is never today. */
    public void advanceTo(DayOfWeek day, String time) {
        advanceTo(LocalDate.now(this)
                .with(TemporalAdjusters.next(day))
                .atTime(LocalTime.parse(time))
                .atZone(getZone())
                .toInstant());
    }

    @Override
    public Instant instant() {
        return system.instant().plus(ahead);
    }

    @Override
    public ZoneId getZone() {
        return system.getZone();
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException();
    }
}
