package dev.baton.campus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.campus.support.Booking;
import dev.baton.campus.support.Browser;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PagesTest extends CampusTest {

    @AutoClose
    private static Browser browser;

    @BeforeAll
    static void openBrowser() {
        browser = new Browser();
    }

    @Test
    void aSessionGoesFromApplicationToDoneByKeyboardOnAPhone() throws IOException {
        browser.resize(360, 740);
        Booking.pay(api, junior);
        signIn(junior);
        browser.press("Apply for a session");
        browser.type("senior", senior);
        browser.type("topic", "이력서 검토");
        browser.type("question", "x".repeat(60));
        showsWithoutSideScrolling("phone-apply");
        browser.press("Apply");
        assertThat(browser.text(".status")).isEqualTo("WAITING");

        signIn(senior);
        showsWithoutSideScrolling("phone-senior");
        browser.press("Accept");
        assertThat(browser.text("article")).contains("이력서 검토", "EXPECTED", "10:00");

        clock.advance(Duration.ofDays(2));
        signIn(junior);
        browser.press("Mark as done");
        assertThat(browser.text("[role=status]")).endsWith("is now DONE.");

        signIn("admin");
        browser.press("Refund");
        assertThat(browser.text(".status")).isEqualTo("CANCEL");
    }

    @Test
    void markupInATopicOrAReasonStaysText() {
        String markup = "<img src=x onerror=alert(1)><b>[[${7*7}]]</b>";
        Booking.apply(api, junior, senior, clock.instant(), markup + "🎓", markup);

        signIn(senior);
        browser.type("reason", markup);
        browser.press("Refuse");

        assertThat(browser.texts("h2, .text")).containsExactly(markup + "🎓", markup, "Reason: " + markup);
        assertThat(browser.texts("main img, main b")).isEmpty();
        signIn(junior);
        browser.press("Inbox");
        assertThat(browser.text(".text")).isEqualTo(markup + "🎓: " + senior + " refused: " + markup);
        assertThat(browser.texts("main img, main b")).isEmpty();
    }

    @Test
    void theLoserOfARaceIsToldTheCurrentState() {
        Booking booking = waiting();
        signIn(junior);
        booking.accept(api).expect(200);

        browser.press("Cancel");

        assertThat(browser.text("[role=alert]")).endsWith("is EXPECTED, so it cannot be cancelled");
    }

    @Test
    void theSessionOpensNeitherTheApiNorAFormWithoutItsToken() {
        Booking booking = waiting();
        signIn(junior);

        assertThat(browser.script("return fetch('/api/inbox').then(r => r.status)"))
                .isEqualTo(401L);
        assertThat(browser.script("return fetch('/mentorings/" + booking.id()
                        + "/cancel', {method: 'POST'}).then(r => r.status)"))
                .isEqualTo(403L);
        browser.press("Cancel");
        assertThat(browser.text(".status")).isEqualTo("CANCEL");
        browser.press("Sign out");
        browser.open(api.url() + "/inbox");
        assertThat(browser.text("h1")).isEqualTo("Sign in");
    }

    @Test
    void aSeniorSeesEachRecordWithTheActionsItAllows() throws IOException {
        browser.resize(900, 720);
        Instant now = clock.instant();
        Booking.apply(api, "junior-2", "senior-1", now, "Reading query plans", "Why is my index not used?")
                .accept(api);
        Booking.apply(api, "junior-1", "senior-1", now, "A first résumé", "Which project should come first?");

        browser.open(api.url() + "/sign-in");
        browser.press("senior-1");

        assertThat(browser.texts("article .status, article button"))
                .as(browser.text("body"))
                .containsExactly("WAITING", "Accept", "Refuse", "EXPECTED");
        showsWithoutSideScrolling("mentorings");
    }

    @Test
    void theLeaderboardPagesThroughOneSnapshot() throws IOException {
        browser.resize(360, 740);
        IntStream.rangeClosed(101, 122).forEach(team -> api.createProject(team).expect(201));
        signIn("member-101");
        String snapshot = browser.text("p.meta");
        api.createProject(123).expect(201);

        browser.press("Next page");

        assertThat(browser.texts("td:first-child")).hasSize(10).startsWith("11").endsWith("20");
        assertThat(browser.text("p.meta")).isEqualTo(snapshot);
        showsWithoutSideScrolling("phone-leaderboard");
        browser.press("First page");
        assertThat(browser.text("td")).isEqualTo("1");
    }

    @Test
    void anUnknownDemoUserIsToldWhichExist() {
        signIn("nobody");

        assertThat(browser.text("[role=alert]")).contains("junior-N");
    }

    private void signIn(String user) {
        browser.open(api.url() + "/sign-in");
        browser.type("username", user);
        browser.press("Sign in");
    }

    private static void showsWithoutSideScrolling(String name) throws IOException {
        browser.screenshot(name);
        assertThat(browser.script("return document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true);
    }
}
