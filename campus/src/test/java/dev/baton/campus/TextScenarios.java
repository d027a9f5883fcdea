package dev.baton.campus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.campus.support.Api.Reply;
import dev.baton.campus.support.Booking;
import java.net.http.HttpRequest;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

abstract class TextScenarios extends Scenarios {

    private static final String TEXT = "<img src=x onerror=alert(1)>[[${7*7}]] 이력서 🎓";
    private static final String ESCAPED = "&lt;img src=x onerror=alert(1)&gt;[[${7*7}]] 이력서 🎓";

    @Test
    void markupKoreanAndEmojiStayTextInAnswersAndPages() {
        Booking booking = Booking.apply(api, junior, senior, clock.instant(), TEXT, TEXT);
        api.post(senior, booking.path() + "/refuse", Map.of("reason", TEXT)).expect(200);

        Reply stored = other.get(junior, booking.path());
        assertThat(Stream.of("topic", "question", "reason").map(stored::field)).containsOnly(TEXT);
        String session = signIn(junior);
        assertThat(page(session, "/mentorings"))
                .contains(ESCAPED + "</h2>", ">" + ESCAPED + "</p>", "Reason: " + ESCAPED)
                .doesNotContain("<img src=x");
        assertThat(page(session, "/inbox"))
                .contains(ESCAPED + ": " + senior + " refused: " + ESCAPED)
                .doesNotContain("<img src=x");
    }

    private String page(String session, String path) {
        return other.send(other.request(path).header("Cookie", session))
                .expect(200)
                .text();
    }

    private String signIn(String user) {
        Reply form = other.send(other.request("/sign-in")).expect(200);
        String csrf = form.text().replaceFirst("(?s).*?name=\"_csrf\" value=\"([^\"]+)\".*", "$1");
        return cookie(other.send(other.request("/sign-in")
                        .header("Cookie", cookie(form))
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString("username=" + user + "&_csrf=" + csrf)))
                .expect(302));
    }

    private static String cookie(Reply reply) {
        return reply.header("Set-Cookie").replaceFirst(";.*", "");
    }
}
