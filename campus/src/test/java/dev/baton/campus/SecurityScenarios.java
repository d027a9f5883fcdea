package dev.baton.campus;

import static dev.baton.campus.CampusTest.assertProblem;
import static dev.baton.campus.CampusTest.newUser;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.campus.support.Api;
import dev.baton.campus.support.Api.Reply;
import dev.baton.campus.support.Booking;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.springframework.security.oauth2.jwt.JwtClaimsSet;
import org.springframework.security.oauth2.jwt.JwtEncoderParameters;
import org.springframework.security.oauth2.jwt.NimbusJwtEncoder;

abstract class SecurityScenarios extends Scenarios {

    private static final String DEMO_KEY = "a-public-key-for-the-demo-profile-only";

    @Test
    void someoneElsesRecordIsMissing() {
        Booking mine = Booking.apply(other, junior, senior, clock.instant());
        var theirs = new Booking(mine.id(), 0, "", newUser("junior"), newUser("senior"), mine.time());

        for (Reply reply : List.of(
                api.get(theirs.junior(), mine.path()),
                api.get(theirs.senior(), mine.path()),
                api.get("gateway", mine.path()),
                theirs.accept(api),
                theirs.refuse(api),
                theirs.cancel(api),
                theirs.done(api))) {
            assertProblem(reply, 404, "Mentoring " + mine.id() + " was not found");
        }
        for (String list : List.of("/api/mentorings", "/api/payments", "/api/ledger", "/api/inbox")) {
            assertThat(api.all(theirs.junior(), list)).isEmpty();
        }
        assertThat(api.all(theirs.senior(), "/api/mentorings")).isEmpty();
        assertThat(other.get("admin", mine.path()).field("status")).isEqualTo("WAITING");
    }

    @Test
    void someoneElsesPaymentIsMissing() {
        assertProblem(applyWith("paymentId", Booking.pay(api, newUser("junior")).id()), 404, "Payment");
    }

    @Test
    void eachActionNeedsItsRole() {
        Booking booking = Booking.apply(other, junior, senior, clock.instant());
        var swapped = new Booking(booking.id(), 0, "", senior, junior, booking.time());

        for (Reply reply : List.of(
                swapped.accept(api),
                swapped.refuse(api),
                swapped.cancel(api),
                swapped.done(api),
                api.post(senior, "/api/mentorings", Booking.application(1, junior, clock.instant())),
                api.post(junior, booking.path() + "/refund"),
                api.post(junior, "/api/jobs/auto-cancel"),
                api.post(junior, "/api/payments", Map.of("reference", "free", "junior", junior, "amount", 9900)),
                api.get(junior, "/api/mentorings?as=admin"),
                api.get(junior, "/api/payouts"))) {
            assertProblem(reply, 403, "roles");
        }
    }

    @Test
    void missingExpiredAndForgedTokensAreRefused() {
        Instant later = Instant.now().plusSeconds(600);
        String[] valid = sign(DEMO_KEY, junior, later).split("\\.", -1);
        String[] admin = other.token("admin").split("\\.", -1);
        String noAlgorithm = Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString("{\"alg\":\"none\"}".getBytes(StandardCharsets.UTF_8));
        inboxWith(String.join(".", valid)).expect(200);

        for (Reply reply : List.of(
                api.send(api.request("/api/inbox")),
                inboxWith("not a token"),
                inboxWith(sign(DEMO_KEY, junior, Instant.now().minusSeconds(600))),
                inboxWith(sign(DEMO_KEY, junior, null)),
                inboxWith(sign(DEMO_KEY, junior.toUpperCase(Locale.ROOT), later)),
                inboxWith(sign("another-key-" + DEMO_KEY, junior, later)),
                inboxWith(valid[0] + "." + admin[1] + "." + valid[2]),
                inboxWith(noAlgorithm + "." + admin[1] + "."))) {
            assertProblem(reply, 401, "token");
            assertThat(reply.header("WWW-Authenticate")).startsWith("Bearer");
        }
    }

    private Reply inboxWith(String token) {
        return new Api(URI.create(api.url()).getPort(), user -> token).get(junior, "/api/inbox");
    }

    private static String sign(String key, String user, Instant expiry) {
        JwtClaimsSet.Builder claims = JwtClaimsSet.builder().subject(user);
        if (expiry != null) {
            claims.expiresAt(expiry);
        }
        return NimbusJwtEncoder.withSecretKey(new SecretKeySpec(key.getBytes(StandardCharsets.UTF_8), "HmacSHA256"))
                .build()
                .encode(JwtEncoderParameters.from(claims.build()))
                .getTokenValue();
    }
}
