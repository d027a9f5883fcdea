package dev.baton.spring.internal.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.LockBusyException;
import dev.baton.spring.internal.monitor.RecentWaits.Contended;
import dev.baton.spring.internal.monitor.RecentWaits.Waits;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RecentWaitsTest {

    private Duration now = Duration.ofSeconds(-3);
    private final RecentWaits waits = new RecentWaits(() -> now.toNanos());

    @Test
    void namesWithWaitersComeFirstAndThenThoseThatWaitedLongest() {
        waits.asked("quick").acquired(1_000_000);
        waits.asked("slow").acquired(2_000_000);
        now = now.plusSeconds(4);
        waits.asked("slow").failed(5_000_000, new LockBusyException("slow", "rival", Duration.ZERO, 0));
        waits.asked("stuck");

        assertThat(waits.activity().contended())
                .containsExactly(
                        new Contended("stuck", 1, Waits.NONE),
                        new Contended("slow", 0, new Waits(2, 1, 7, 5)),
                        new Contended("quick", 0, new Waits(1, 0, 1, 1)));
        assertThat(waits.activity().steps()).endsWith(new Waits(2, 0, 3, 2), Waits.NONE, new Waits(1, 1, 5, 5));
    }

    @Test
    void waitsAreForgottenAfterTwoMinutes() {
        waits.asked("old").acquired(1_000_000);
        waits.asked("again").acquired(9_000_000);
        now = now.plusMinutes(2);
        waits.asked("again").acquired(2_000_000);

        assertThat(waits.activity().contended()).containsExactly(new Contended("again", 0, new Waits(1, 0, 2, 2)));
    }
}
