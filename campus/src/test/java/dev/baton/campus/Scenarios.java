package dev.baton.campus;

import dev.baton.campus.support.Api;
import dev.baton.campus.support.Api.Reply;
import dev.baton.campus.support.Booking;
import java.time.Clock;
import org.junit.jupiter.api.BeforeEach;

/** Tests that need only HTTP, so that they run both on one process and on two. Each has users of its own. */
abstract class Scenarios {

    /** Two instances that share their data, or the same one twice, and a clock that agrees with theirs. */
    record Target(Api api, Api other, Clock clock) {}

    final String junior = CampusTest.newUser("junior");
    final String senior = CampusTest.newUser("senior");

    Api api;
    Api other;
    Clock clock;

    abstract Target target();

    @BeforeEach
    void connect() {
        Target target = target();
        api = target.api();
        other = target.other();
        clock = target.clock();
    }

    /** Pays at one instance and applies at the other, with one field of a valid application replaced. */
    Reply applyWith(String field, Object value) {
        var application = Booking.application(Booking.pay(other, junior).id(), senior, clock.instant());
        application.put(field, value);
        return api.post(junior, "/api/mentorings", application);
    }
}
