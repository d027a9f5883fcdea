package dev.baton.campus.support;

import dev.baton.campus.support.Api.Reply;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** A mentoring made through the API, with the requests that act on it. */
public record Booking(long id, long paymentId, String reference, String junior, String senior, Instant time) {

    private static final long PRICE = 9_900;

    public static Booking apply(Api api, String junior, String senior, Instant now) {
        return apply(api, junior, senior, now, "Topic", "Question");
    }

    public static Booking apply(Api api, String junior, String senior, Instant now, String topic, String question) {
        Reply payment = pay(api, junior);
        Map<String, Object> application = application(payment.id(), senior, now);
        application.putAll(Map.of("topic", topic, "question", question));
        Reply mentoring = api.post(junior, "/api/mentorings", application).expect(201);
        Instant time = Instant.parse(mentoring.json().at("/times/0").asString());
        return new Booking(mentoring.id(), payment.id(), payment.field("reference"), junior, senior, time);
    }

    public static Reply pay(Api api, String junior) {
        var receipt = Map.of("reference", UUID.randomUUID(), "junior", junior, "amount", PRICE);
        return api.post("gateway", "/api/payments", receipt).expect(201);
    }

    /** Returns a valid application, for the caller to alter. It proposes the same hour on the next three days. */
    public static Map<String, Object> application(long paymentId, String senior, Instant now) {
        List<Instant> times = IntStream.rangeClosed(1, 3)
                .mapToObj(days -> now.truncatedTo(ChronoUnit.HOURS).plus(Duration.ofDays(days)))
                .toList();
        return new HashMap<>(Map.of(
                "paymentId", paymentId, "senior", senior, "topic", "Topic", "question", "Question", "times", times));
    }

    public String path() {
        return "/api/mentorings/" + id;
    }

    public String status(Api api) {
        return api.get(junior, path()).expect(200).field("status");
    }

    public Reply accept(Api api) {
        return api.post(senior, path() + "/accept", Map.of("time", time));
    }

    public Reply refuse(Api api) {
        return api.post(senior, path() + "/refuse", Map.of("reason", "I am away that week"));
    }

    public Reply cancel(Api api) {
        return api.post(junior, path() + "/cancel");
    }

    public Reply done(Api api) {
        return api.post(junior, path() + "/done");
    }

    public Reply refund(Api api) {
        return api.post("admin", path() + "/refund");
    }
}
