package dev.baton.campus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.campus.support.Api.Reply;
import dev.baton.campus.support.Booking;
import dev.baton.campus.support.Parallel;
import java.time.DayOfWeek;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobsTest extends CampusTest {

    @Test
    void autoCancelTakesWhatHasWaitedSinceBeforeTodayInTheZone() {
        clock.advanceTo(DayOfWeek.TUESDAY, "23:58");
        Booking yesterday = waiting();
        Booking accepted = expected();
        clock.advanceTo(DayOfWeek.WEDNESDAY, "00:00");
        Booking today = waiting();

        run("auto-cancel");

        assertThat(Stream.of(yesterday, accepted, today).map(it -> it.status(api)))
                .containsExactly("CANCEL", "EXPECTED", "WAITING");
        assertThat(column(junior, "/api/payments", "state")).containsExactly("REFUNDED", "HELD", "HELD");
        assertThat(inbox(junior)).containsOnlyOnce("expired");
    }

    @Test
    void autoDoneCreditsThreeDaysAfterTheStart() {
        Booking booking = expected();

        clock.advanceTo(booking.time().plus(Duration.ofDays(3).minusMinutes(1)));
        run("auto-done");
        assertThat(booking.status(api)).isEqualTo("EXPECTED");

        clock.advance(Duration.ofMinutes(2));
        run("auto-done");
        assertThat(booking.status(api)).isEqualTo("DONE");
        assertThat(column(senior, "/api/ledger", "amount")).containsExactly("8000");
    }

    @Test
    void theFinishMessageGoesOnceFromTenMinutesAfterTheEnd() {
        Booking booking = expected();
        expected().refund(api).expect(200);
        clock.advanceTo(booking.time().plus(Duration.ofMinutes(39)));
        booking.done(api).expect(200);

        run("finish-message");
        assertThat(inbox(junior)).doesNotContain("finished");

        clock.advance(Duration.ofMinutes(1));
        run("finish-message");
        run("finish-message");
        assertThat(inbox(junior)).containsOnlyOnce("finished");
        assertThat(inbox(senior)).containsOnlyOnce("finished");
    }

    @Test
    void aBadRecordRollsBackAloneAndTheJobGoesOnThroughItsBatches() {
        Booking bad = waiting();
        Parallel.map(205, 4, i -> waiting());
        clock.advance(Duration.ofDays(1));
        // Fails at the last write, after the refund's event has been published.
        sql.sql("alter table inbox_entry add constraint bad check (kind <> 'expired' or mentoring_id <> " + bad.id()
                        + ")")
                .update();

        Reply outcome = run("auto-cancel");
        sql.sql("alter table inbox_entry drop constraint bad").update();

        assertThat(outcome.field("failed")).isEqualTo("1");
        assertThat(column(junior, "/api/mentorings", "status")).hasSize(206).containsOnlyOnce("WAITING");
        await().atMost(Duration.ofMinutes(1)).until(() -> undelivered() == 0);
        assertThat(WEBHOOK.refundKeys(bad.reference())).isEmpty();

        assertThat(run("auto-cancel").field("changed")).isEqualTo("1");
        assertThat(bad.status(api)).isEqualTo("CANCEL");
    }
}
