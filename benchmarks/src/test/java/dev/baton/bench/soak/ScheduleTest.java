package dev.baton.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.soak.Schedule.Step;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScheduleTest {

    @Test
    void theSeedAloneFixesTheSchedule() {
        assertThat(schedule(7)).isEqualTo(schedule(7)).isNotEqualTo(schedule(8));
    }

    @Test
    void twoMinutesHaveEveryFaultOnTheRightTrack() {
        for (int seed = 0; seed < 100; seed++) {
            Schedule schedule = schedule(seed);
            List<Fault> onClients = schedule.clients().stream()
                    .flatMap(List::stream)
                    .map(Step::fault)
                    .toList();

            for (Fault fault : Fault.values()) {
                assertThat(onClients.contains(fault)).isEqualTo(fault.strikesClient());
                assertThat(schedule.redis().stream().anyMatch(step -> step.fault() == fault))
                        .isEqualTo(!fault.strikesClient());
            }
        }
    }

    private static Schedule schedule(long seed) {
        return Schedule.of(seed, Duration.ofMinutes(2), 3, List.of(Fault.values()));
    }
}
