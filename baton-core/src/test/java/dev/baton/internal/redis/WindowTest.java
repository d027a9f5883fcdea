package dev.baton.internal.redis;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WindowTest {

    private static final int NO_LIMIT = Integer.MAX_VALUE;

    private final Window window = new Window();

    @Test
    void aBusyNearbyServerGetsLargeBatches() {
        roundTrips(50, 500);
        window.sent(32);

        assertThat(window.admits(32, NO_LIMIT)).isFalse();

        window.ended(32);
        assertThat(window.admits(1, NO_LIMIT)).isTrue();
    }

    @Test
    void aDistantLinkIsSharedBySmallBatches() {
        roundTrips(1000, 1100);
        window.sent(32);

        assertThat(window.admits(2, NO_LIMIT)).isTrue();
    }

    @Test
    void aSlowStartIsNotTakenForDistance() {
        window.measured(MICROSECONDS.toNanos(20_000));
        window.measured(MICROSECONDS.toNanos(5000));
        window.sent(32);

        assertThat(window.admits(32, NO_LIMIT)).isFalse();
    }

    @Test
    void aDistantLinkThatIsSaturatedGetsLargeBatchesAgain() {
        roundTrips(1000, 1100);
        roundTrips(1000, 20_000);
        window.sent(32);

        assertThat(window.admits(32, NO_LIMIT)).isFalse();
    }

    @Test
    void aLoneOperationHoldsUpNobodyUpToTheLimitOnBatches() {
        window.sent(1);

        assertThat(window.admits(1, 2)).isTrue();
        assertThat(window.admits(1000, 1)).isFalse();
    }

    private void roundTrips(long fastestMicros, long usualMicros) {
        window.measured(MICROSECONDS.toNanos(fastestMicros));
        for (int i = 0; i < 50; i++) {
            window.measured(MICROSECONDS.toNanos(usualMicros));
        }
    }
}
