package dev.baton.spring;

import static dev.baton.spring.Apps.WAIT;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.baton.Lease;
import dev.baton.LockLostException;
import dev.baton.LockUnavailableException;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.JdbcTemplate;

class MetersTest extends Operated {

    @Autowired
    MeterRegistry meters;

    @Test
    void waitsHoldsAndWaitersAreMeasuredUnderTheNameWithoutItsKey() throws Exception {
        Lease first = hold("s3-upload:secret-key");
        assertThat(baton.lock("s3-upload:secret-key").tryAcquire(Duration.ZERO)).isEmpty();
        CompletableFuture<Lease> second = baton.lock("s3-upload:secret-key").acquireAsync(WAIT);
        assertThat(gauge("baton.lock.waiting")).isEqualTo(1);
        assertThat(gauge("baton.lock.held")).isEqualTo(1);
        await().pollDelay(Duration.ofMillis(100)).until(() -> !second.isDone());
        first.close();
        second.get().close();

        assertThat(timer("baton.lock.wait", "s3-upload", "acquired").count()).isEqualTo(2);
        assertThat(timer("baton.lock.wait", "s3-upload", "acquired").max(MILLISECONDS))
                .isBetween(100.0, 20_000.0);
        assertThat(timer("baton.lock.wait", "s3-upload", "busy").count()).isEqualTo(1);
        assertThat(timer("baton.lock.hold", "s3-upload", "released").count()).isEqualTo(2);
        assertThat(timer("baton.lock.hold", "s3-upload", "released").max(MILLISECONDS))
                .isBetween(100.0, 20_000.0);
        assertThat(gauge("baton.lock.waiting")).isZero();
        assertThat(gauge("baton.lock.held")).isZero();
        assertThat(meters.getMeters())
                .noneMatch(meter -> meter.getId().toString().contains("secret-key"));
    }

    @Test
    void aLeaseLostOnPurposeAndATokenThatTheFenceRefusesEachVetoACommit(@Autowired JdbcTemplate jdbc) throws Exception {
        orders.pay("fenced", () -> null);
        double before = count("baton.commit.vetoes", "order:v2", "reason", "lost");

        assertThatThrownBy(() -> orders.pay("7", () -> {
                    redis.loseLock("order:v2:7");
                    return null;
                }))
                .isInstanceOf(LockLostException.class);

        assertThat(count("baton.commit.vetoes", "order:v2", "reason", "lost")).isEqualTo(before + 1);
        assertThat(timer("baton.lock.hold", "order:v2", "lost").count()).isEqualTo(1);
        await().until(() -> count("baton.lock.lost", "order:v2") == 1);

        jdbc.update("UPDATE baton_fence SET token = token * 2");
        assertThatThrownBy(() -> orders.pay("fenced", () -> null)).hasMessageContaining("SQL fence");
        jdbc.update("DELETE FROM baton_fence");
        assertThat(count("baton.commit.vetoes", "order:v2", "reason", "lost")).isEqualTo(before + 2);
    }

    @Test
    void aRedisThatRefusesShowsInWaitsAndRenewals() {
        Lease lease = hold("refused:1");
        redis.command("ACL", "SETUSER", "default", "-evalsha");
        try {
            assertThatThrownBy(lease::verify).isInstanceOf(LockUnavailableException.class);
            assertThatThrownBy(() -> hold("refused:2")).isInstanceOf(LockUnavailableException.class);
        } finally {
            redis.command("ACL", "SETUSER", "default", "+evalsha");
        }

        assertThat(timer("baton.lock.wait", "refused", "unavailable").count()).isEqualTo(1);
        assertThat(count("baton.lock.renewal.failures", "refused")).isPositive();
    }

    @Test
    void singleFlightCountsLoadsAndHits() {
        orders.report("a");
        orders.report("a");
        orders.report("a");

        assertThat(count("baton.flight.requests", "top10", "result", "load")).isEqualTo(1);
        assertThat(count("baton.flight.requests", "top10", "result", "hit")).isEqualTo(2);
        assertThat(count("baton.flight.requests", "top10", "result", "join")).isZero();
    }

    @Test
    void anObservedCallerGetsSpansAndNoSecondSetOfTimers(@Autowired ObservationRegistry observations) {
        String current = Observation.createNotStarted("request", observations)
                .observe(() -> baton.lock("observed")
                        .call(
                                WAIT,
                                () -> observations
                                        .getCurrentObservation()
                                        .getContext()
                                        .getName()));

        assertThat(current).isEqualTo("baton.span.hold");
        assertThat(meters.getMeters())
                .noneMatch(meter -> meter.getId().getName().startsWith("baton.span"));
        assertThat(baton.lock("observed")
                        .<Observation, RuntimeException>call(WAIT, observations::getCurrentObservation))
                .isNull();
    }

    private Timer timer(String meter, String name, String outcome) {
        return meters.get(meter).tags("name", name, "outcome", outcome).timer();
    }

    private double count(String meter, String name, String... tags) {
        return meters.get(meter).tag("name", name).tags(tags).counter().count();
    }

    private double gauge(String meter) {
        return meters.get(meter).tag("name", "s3-upload").gauge().value();
    }
}
