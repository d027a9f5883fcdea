package dev.baton.campus;

import static dev.baton.campus.CampusTest.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.campus.support.Api.Reply;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

abstract class InputScenarios extends Scenarios {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "%sT14:00",
                "%sT14:00:00.000",
                " %s 14:00:00 ",
                "%st05:00z",
                "%sT14:00+09:00",
                "%sT14:00:00+0900",
                "%s 14:00:00 +09",
                "%sT00:00-05:00",
                "%sT14:00+09:00[Asia/Seoul]",
                "%sT１４：００"
            })
    void aTimeMayBeSpeltInManyWaysAndWithoutAnOffsetIsInTheZone(String spelling) {
        LocalDate day = LocalDate.now(clock).plusDays(5);

        Reply reply = applyWith("times", List.of(spelling.formatted(day), day + "T20:00", day + "T21:00"));

        Reply stored = other.get(junior, "/api/mentorings/" + reply.expect(201).id());
        assertThat(List.of(reply, stored))
                .map(it -> it.json().at("/times/0").asString())
                .containsOnly(day + "T05:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tomorrow", "01/02/2031 14:00", "2031-02-30T14:00", "2031-03-01", "2031-03-01T25:00", ""})
    void aBadTimeIsRefusedByName(String time) {
        assertProblem(applyWith("times", List.of(time, time, time)), 400, "times[0]", "'" + time + "'", "ISO 8601");
    }

    @Test
    void timesMustBeThreeDistinctAndAhead() {
        Instant a = clock.instant().plusSeconds(3600);
        Instant b = a.plusSeconds(3600);

        assertProblem(applyWith("times", List.of(a, b)), 400, "times", "exactly 3");
        assertProblem(applyWith("times", Arrays.asList(a, b, null)), 400, "times[2]", "null");
        assertProblem(applyWith("times", List.of(a, b, a.atZone(clock.getZone()))), 400, "differ");
        assertProblem(applyWith("times", List.of(a, b, a.minusSeconds(7200))), 400, "future");
        assertProblem(applyWith("times", List.of(a, b, "+99999-01-01T00:00Z")), 400, "within a year");
        assertProblem(applyWith("times", List.of(a, b, a.getEpochSecond())), 400, "times[2]", "ISO 8601");
        assertThat(other.all(junior, "/api/payments"))
                .map(it -> it.get("state").asString())
                .containsOnly("UNUSED");
    }

    @Test
    void aUserNameIgnoresCaseAndSurroundingSpace() {
        assertThat(applyWith("senior", " " + senior.toUpperCase(Locale.ROOT) + "\u00a0")
                        .field("senior"))
                .isEqualTo(senior);
        assertProblem(applyWith("senior", "two words"), 400, "not a user name");
        assertProblem(applyWith("senior", junior), 400, "someone other");
    }

    @Test
    void badFieldsAreNamed() {
        assertProblem(applyWith("topic", " "), 400, "topic", "blank");
        assertProblem(applyWith("topic", "x".repeat(101)), 400, "topic", "100");
        assertProblem(applyWith("question", "a\0b"), 400, "question", "NUL");
        assertProblem(applyWith("paymentId", 1.5), 400, "paymentId");
        assertProblem(api.post(junior, "/api/mentorings", "{}"), 400, "paymentId", "senior", "topic", "times");
        assertProblem(api.get(junior, "/api/mentorings/abc"), 400, "id", "'abc'");
        assertProblem(api.get(junior, "/api/mentorings?size=101"), 400, "size", "100");
        assertProblem(api.get(junior, "/api/mentorings?size=ten"), 400, "size", "'ten'");
        assertProblem(api.get(junior, "/api/mentorings?cursor=x"), 400, "cursor");
    }

    @Test
    void anAmountIsAWholeNumberAboveTheFee() {
        Function<Object, Reply> pay = amount ->
                api.post("gateway", "/api/payments", Map.of("reference", junior, "junior", junior, "amount", amount));

        assertProblem(pay.apply(1900), 400, "amount", "1901");
        assertProblem(pay.apply(9900.5), 400, "amount", "whole");
        assertThat(Stream.of(9900, 9900.0, "9900").map(pay))
                .extracting(it -> it.field("amount"))
                .containsOnly("9900");
    }

    @Test
    void badBodiesAreRefusedWithTheirCause() {
        assertProblem(api.post(junior, "/api/mentorings", "{\"topic\": \"a\",}"), 400, "Malformed JSON");
        assertProblem(api.post(junior, "/api/mentorings", "{\"topic\": \"a\", \"topic\": \"b\"}"), 400, "Duplicate");
        assertProblem(api.post(junior, "/api/mentorings", "{\"x\":" + "[".repeat(5_000)), 400, "nesting");
        assertProblem(api.post(junior, "/api/mentorings", ""), 400, "body is required");
        assertProblem(applyWith("question", "x".repeat(70_000)), 413, "65536 bytes");
        var ofUnknownLength =
                HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[70_000]));
        assertProblem(api.send(api.request(junior, "/api/mentorings").POST(ofUnknownLength)), 413, "65536 bytes");
        var form = api.request(junior, "/api/mentorings")
                .setHeader("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString("{}"));
        assertProblem(api.send(form), 415, "Content-Type");
        assertProblem(api.get(junior, "/api/nothing"), 404, "api/nothing");
    }

    @Test
    void openApiDescribesTheApiAndNotThePages() {
        JsonNode paths =
                api.send(api.request("/v3/api-docs")).expect(200).json().get("paths");

        assertThat(paths.propertyNames())
                .contains("/api/mentorings/{id}/accept", "/api/payments", "/api/inbox")
                .doesNotContain("/mentorings");
    }
}
