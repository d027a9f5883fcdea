package dev.baton.campus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.campus.support.Api.Reply;
import dev.baton.campus.support.Booking;
import dev.baton.campus.support.Parallel;
import dev.baton.test.Race;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class MentoringTest extends CampusTest {

    @Test
    void anAcceptedSessionEndsInACreditLessTheFee() {
        Booking booking = expected();
        assertProblem(booking.done(api), 409, "EXPECTED", "before its start");
        clock.advanceTo(booking.time());

        assertThat(booking.done(api).field("status")).isEqualTo("DONE");

        assertThat(column(senior, "/api/ledger", "amount")).containsExactly("8000");
        assertThat(column(junior, "/api/payments", "state")).containsExactly("CREDITED");
        assertThat(inbox(junior)).containsExactly("applied", "accepted");
        assertThat(inbox(senior)).containsExactly("applied", "accepted");
    }

    @Test
    void refusingRefundsAndTellsTheJuniorWhy() {
        Booking booking = waiting();

        assertThat(booking.refuse(api).field("status")).isEqualTo("REFUSE");

        assertThat(column(junior, "/api/ledger", "amount")).containsExactly("-9900", "9900");
        assertThat(column(junior, "/api/inbox", "text").get(1)).contains("I am away that week");
        assertThat(inbox(senior)).containsExactly("applied");
    }

    @Test
    void cancellingRefundsAndTellsTheSenior() {
        assertThat(waiting().cancel(api).field("status")).isEqualTo("CANCEL");

        assertThat(column(junior, "/api/payments", "state")).containsExactly("REFUNDED");
        assertThat(inbox(junior)).containsExactly("applied");
        assertThat(inbox(senior)).containsExactly("applied", "cancelled");
    }

    @Test
    void aWrongStateIsAConflictThatNamesIt() {
        Booking booking = expected();

        for (Reply reply : List.of(booking.accept(api), booking.refuse(api), booking.cancel(api))) {
            assertProblem(reply, 409, "EXPECTED");
            assertThat(reply.field("state")).isEqualTo("EXPECTED");
            assertThat(reply.header("Retry-After")).isNull();
        }
        booking.refund(api).expect(200);
        assertProblem(booking.refund(api), 409, "CANCEL");
    }

    @Test
    void onlyAProposedTimeThatIsStillAheadCanBeAccepted() {
        Booking booking = waiting();
        var other = Map.of("time", booking.time().plusSeconds(60));

        assertProblem(api.post(senior, booking.path() + "/accept", other), 400, "proposed");
        clock.advanceTo(booking.time());
        assertProblem(booking.accept(api), 400, "has passed");
    }

    @Test
    void aDoubleSubmittedApplicationMakesOneRecord() {
        var application = Booking.application(Booking.pay(api, junior).id(), senior, clock.instant());

        List<Reply> replies = Parallel.values(Race.run(6, i -> api.post(junior, "/api/mentorings", application)));

        assertThat(replies).extracting(Reply::status).containsExactlyInAnyOrder(201, 200, 200, 200, 200, 200);
        assertThat(replies).extracting(Reply::id).containsOnly(replies.get(0).id());
        application.put("topic", "Something else");
        assertProblem(api.post(junior, "/api/mentorings", application), 409, "HELD");
        assertThat(api.all(junior, "/api/mentorings")).hasSize(1);
    }

    @Test
    void aRepeatedReceiptRecordsOnePayment() {
        var receipt = new HashMap<>(Map.of("reference", junior, "junior", junior, "amount", 9900));

        List<Reply> replies = Parallel.values(Race.run(4, i -> api.post("gateway", "/api/payments", receipt)));

        assertThat(replies).extracting(Reply::status).containsExactlyInAnyOrder(201, 200, 200, 200);
        receipt.put("amount", 5000);
        assertProblem(api.post("gateway", "/api/payments", receipt), 409, "already recorded");
        assertThat(column(junior, "/api/ledger", "amount")).containsExactly("-9900");
    }

    @Test
    void simultaneousCompletionsForOneSeniorAllCount() {
        clock.advanceTo(DayOfWeek.MONDAY, "10:00");
        List<Booking> bookings = Stream.generate(this::expected).limit(5).toList();
        clock.advance(Duration.ofDays(1));

        Parallel.values(Race.run(5, i -> bookings.get(i).done(api).expect(200)));

        assertThat(payouts()).containsExactly(0L, 40_000L);
    }

    @Test
    void creditsOfSundayToSaturdayArePayableTheNextThursday() {
        List<Booking> bookings = Stream.generate(this::expected).limit(3).toList();
        clock.advance(Duration.ofDays(1));
        clock.advanceTo(DayOfWeek.SUNDAY, "00:00");
        LocalDate sunday = LocalDate.now(clock);

        bookings.get(0).done(api).expect(200);
        clock.advanceTo(DayOfWeek.SATURDAY, "23:59");
        bookings.get(1).done(api).expect(200);
        clock.advanceTo(DayOfWeek.SUNDAY, "00:00");
        bookings.get(2).done(api).expect(200);

        assertThat(column(senior, "/api/ledger", "payableOn"))
                .map(LocalDate::parse)
                .containsExactly(sunday.plusDays(11), sunday.plusDays(11), sunday.plusDays(18));
    }

    @Test
    void anAdminRefundCancelsAnUnpaidCreditAndDeductsAPaidOne() {
        Booking unpaid = expected();
        Booking paid = expected();
        clock.advance(Duration.ofDays(1));
        clock.advanceTo(DayOfWeek.FRIDAY, "12:00");
        unpaid.done(api).expect(200);
        paid.done(api).expect(200);

        clock.advanceTo(DayOfWeek.MONDAY, "12:00");
        unpaid.refund(api).expect(200);
        assertThat(payouts()).containsExactly(8_000L, 0L);

        clock.advanceTo(DayOfWeek.FRIDAY, "12:00");
        assertThat(paid.refund(api).field("status")).isEqualTo("CANCEL");
        assertThat(payouts()).containsExactly(-8_000L, 0L);
        assertThat(column(junior, "/api/payments", "state")).containsExactly("REFUNDED", "REFUNDED");
    }

    @Test
    void listsArePagedFromTheNewest() {
        List<Booking> bookings = Stream.generate(this::waiting).limit(4).toList();

        Reply first = api.get(senior, "/api/mentorings?size=2&as=senior");
        waiting();
        Reply second = api.get(senior, "/api/mentorings?size=2&cursor=" + first.field("nextCursor"));

        assertThat(Stream.of(first, second).flatMap(page -> page.json().findValues("id").stream()))
                .map(JsonNode::asLong)
                .isSortedAccordingTo(Comparator.reverseOrder())
                .containsExactlyInAnyOrderElementsOf(
                        bookings.stream().map(Booking::id).toList());
        assertThat(List.of(first.field("hasNext"), second.field("hasNext"))).containsExactly("true", "false");
    }

    private List<Long> payouts() {
        return api.get(senior, "/api/payouts").expect(200).json().findValues("amount").stream()
                .map(JsonNode::asLong)
                .toList();
    }
}
