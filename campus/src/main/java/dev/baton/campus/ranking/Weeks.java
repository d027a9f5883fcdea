package dev.baton.campus.ranking;

import java.time.Clock;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.TemporalAdjusters;
import org.springframework.stereotype.Component;

/** Points count for a week that starts on Monday at 09:00. A week is known by the date of that Monday. */
@Component
class Weeks {

    private static final LocalTime START = LocalTime.of(9, 0);

    private final Clock clock;

    Weeks(Clock clock) {
        this.clock = clock;
    }

    LocalDate current() {
        return of(clock.instant());
    }

    LocalDate of(Instant time) {
        return LocalDateTime.ofInstant(time, clock.getZone())
                .minusHours(START.getHour())
                .toLocalDate()
                .with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
    }

    Instant nextReset(Instant time) {
        return of(time).plusWeeks(1).atTime(START).atZone(clock.getZone()).toInstant();
    }
}
