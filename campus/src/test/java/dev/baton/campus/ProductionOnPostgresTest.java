package dev.baton.campus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.campus.support.Action;
import dev.baton.campus.support.Api;
import dev.baton.campus.support.Api.Reply;
import dev.baton.campus.support.Booking;
import dev.baton.campus.support.Fleet;
import dev.baton.campus.support.History;
import dev.baton.campus.support.Instance;
import dev.baton.campus.support.Parallel;
import dev.baton.test.DatabaseServer;
import dev.baton.test.Race;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.interfaces.RSAPrivateKey;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.core.io.ClassPathResource;
import org.springframework.security.oauth2.jwt.JwtClaimsSet;
import org.springframework.security.oauth2.jwt.JwtEncoder;
import org.springframework.security.oauth2.jwt.JwtEncoderParameters;
import org.springframework.security.oauth2.jwt.NimbusJwtEncoder;

/** Two processes without the demo profile: tokens from an outside key, and every job scheduled each second. */
@ResourceLock("a fleet of processes")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ProductionOnPostgresTest {

    private static final Duration MIN_HOLD = Duration.ofMillis(900);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @AutoClose
    private Fleet fleet;

    private List<Api> apis;

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        fleet = new Fleet(DatabaseServer.postgres());
        KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        Path pem = Files.writeString(
                folder.resolve("key.pem"),
                "-----BEGIN PUBLIC KEY-----\n"
                        + Base64.getEncoder().encodeToString(keys.getPublic().getEncoded())
                        + "\n-----END PUBLIC KEY-----\n");
        JwtEncoder issuer = NimbusJwtEncoder.withKeyPair(
                        (RSAPublicKey) keys.getPublic(), (RSAPrivateKey) keys.getPrivate())
                .build();
        List<String> settings = new ArrayList<>(Instance.schedules("* * * * * *"));
        settings.addAll(List.of(
                "--server.address=127.0.0.1",
                "--spring.security.oauth2.resourceserver.jwt.public-key-location=" + pem.toUri(),
                "--campus.webhook.retry-every=500ms",
                "--campus.jobs.min-hold=" + MIN_HOLD));
        List<Instance> instances = fleet.start(2, settings);
        instances.forEach(Instance::awaitReady);
        apis = instances.stream()
                .map(it -> new Api(it.port(), user -> token(issuer, user)))
                .toList();
    }

    @Test
    void theDemoKeyAndTheDemoUsersDoNotExist() {
        var demo = new YamlPropertiesFactoryBean();
        demo.setResources(new ClassPathResource("application-demo.yml"));
        byte[] key = demo.getObject().getProperty("campus.demo.signing-key").getBytes(StandardCharsets.UTF_8);
        JwtEncoder demoIssuer = NimbusJwtEncoder.withSecretKey(new SecretKeySpec(key, "HmacSHA256"))
                .build();
        Api api = apis.get(0);

        api.get("admin", "/api/ledger").expect(200);
        new Api(fleet.instance(0).port(), user -> token(demoIssuer, user))
                .get("admin", "/api/ledger")
                .expect(401);
        api.send(api.request("/demo/tokens/admin").POST(HttpRequest.BodyPublishers.noBody()))
                .expect(401);
        api.send(api.request("/sign-in")).expect(401);
    }

    @Test
    void acceptAgainstCancelHasOneWinner() {
        for (int round = 0; round < 20; round++) {
            Booking booking = Booking.apply(apis.get(round % 2), "junior-1", "senior-1", Instant.now());

            assertThat(Parallel.values(Race.run(() -> booking.accept(apis.get(0)), () -> booking.cancel(apis.get(1)))))
                    .extracting(Reply::status)
                    .containsExactlyInAnyOrder(200, 409);
        }
    }

    @Test
    void theSchedulesSettleWhatUsersLeave() {
        Booking unanswered = Booking.apply(apis.get(0), "junior-2", "senior-2", Instant.now());
        Booking unconfirmed = Booking.apply(apis.get(0), "junior-2", "senior-2", Instant.now());
        unconfirmed.accept(apis.get(1)).expect(200);

        fleet.makeDue(unanswered);
        fleet.makeDue(unconfirmed);

        Map<List<Action>, History> valid = History.allValid();
        await().atMost(PATIENCE).untilAsserted(() -> {
            assertThat(History.read(fleet.sql(), unanswered.id())).isEqualTo(valid.get(List.of(Action.AUTO_CANCEL)));
            assertThat(History.read(fleet.sql(), unconfirmed.id()))
                    .isEqualTo(valid.get(List.of(Action.ACCEPT, Action.AUTO_DONE, Action.FINISH_MESSAGE)));
            assertThat(fleet.webhook().acknowledged("refund-" + unanswered.reference()))
                    .hasSize(1);
        });
        assertThat(apis.get(1).get("senior-2", "/api/payouts").json().findValuesAsString("amount"))
                .containsExactlyInAnyOrder("0", "8000");
    }

    /** Two instances that each ran every tick would log about twice the most that is allowed here. */
    @Test
    void eachJobRunsOncePerTickAcrossInstances() {
        List<String> jobs = List.of("auto-cancel", "auto-done", "finish-message");
        long start = System.nanoTime();
        List<Long> before = jobs.stream().map(this::runs).toList();

        await().atMost(PATIENCE).until(() -> runs(jobs.get(0)) >= before.get(0) + 7);

        for (int i = 0; i < jobs.size(); i++) {
            long runs = runs(jobs.get(i)) - before.get(i);
            long ticks = Duration.ofNanos(System.nanoTime() - start).dividedBy(MIN_HOLD);
            assertThat(runs).as(jobs.get(i)).isBetween(1L, ticks + 2);
        }
    }

    @Test
    void theScheduleBuildsASnapshotWithoutBeingAsked() {
        apis.get(0).createProject(1).expect(201);

        await().atMost(PATIENCE)
                .until(() -> apis.get(1)
                        .get("admin", "/api/snapshots/latest")
                        .field("projects")
                        .equals("1"));

        long id = apis.get(0).post("admin", "/api/snapshots").id();
        assertThat(apis.get(1).all("admin", "/api/snapshots/" + id + "/standings"))
                .map(it -> it.get("title").asString())
                .containsExactly("Project 1");
    }

    @Test
    void koreanEmojiAndMarkupSurviveTheDatabaseAndARedelivery() {
        fleet.assertTextRoundTrips(apis.get(0), apis.get(1));
    }

    private long runs(String job) {
        return IntStream.range(0, 2)
                .mapToLong(i -> fleet.instance(i)
                        .log()
                        .filter(line -> line.contains("Job " + job))
                        .count())
                .sum();
    }

    private static String token(JwtEncoder issuer, String user) {
        return issuer.encode(JwtEncoderParameters.from(JwtClaimsSet.builder()
                        .subject(user)
                        .claim("roles", List.of(user.replaceFirst("-.*", "").toUpperCase(Locale.ROOT)))
                        .claim("term", 1)
                        .claim("team", 1)
                        .expiresAt(Instant.now().plusSeconds(600))
                        .build()))
                .getTokenValue();
    }
}
