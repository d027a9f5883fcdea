package dev.baton.campus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.campus.support.Api;
import dev.baton.campus.support.Api.Reply;
import dev.baton.campus.support.Booking;
import dev.baton.campus.support.Instance;
import dev.baton.campus.support.Receiver;
import dev.baton.campus.support.TestClock;
import dev.baton.test.RedisServer;
import dev.baton.test.WithRedis;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** One application on H2 for all tests that extend this. Each test has users of its own, and time only goes forward. */
@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = {
            "spring.datasource.url=jdbc:h2:mem:campus",
            "campus.webhook.retry-every=200ms",
            "baton.max-wait=2s",
            "logging.level.root=warn",
            "logging.level.dev.baton.campus.messaging=error"
        })
@ResourceLock("the application in this process")
@WithRedis
@ActiveProfiles("demo")
@Import(CampusTest.Time.class)
abstract class CampusTest {

    static final Receiver WEBHOOK = new Receiver();

    private static final AtomicInteger NUMBERS = new AtomicInteger(10);

    final String junior = newUser("junior");
    final String senior = newUser("senior");

    @Autowired
    TestClock clock;

    @Autowired
    JdbcClient sql;

    @Autowired
    RedisServer redis;

    Api api;

    @DynamicPropertySource
    static void settings(DynamicPropertyRegistry settings) {
        settings.add("campus.webhook.url", WEBHOOK::url);
        Instance.JOBS.forEach(job -> settings.add("campus.jobs." + job, () -> "-"));
    }

    @BeforeEach
    void connect(@LocalServerPort int port) {
        api = new Api(port);
    }

    static String newUser(String role) {
        return role + "-" + NUMBERS.incrementAndGet();
    }

    Booking waiting() {
        return Booking.apply(api, junior, senior, clock.instant());
    }

    Booking expected() {
        Booking booking = waiting();
        booking.accept(api).expect(200);
        return booking;
    }

    Reply run(String job) {
        return api.post("admin", "/api/jobs/" + job).expect(200);
    }

    /** Returns one field of each item in a user's list, oldest first. */
    List<String> column(String user, String path, String field) {
        List<String> values = new ArrayList<>();
        api.all(user, path).forEach(item -> values.add(0, item.get(field).asString()));
        return values;
    }

    long undelivered() {
        return sql.sql("select count(*) from event_publication")
                .query(Long.class)
                .single();
    }

    List<String> inbox(String user) {
        return column(user, "/api/inbox", "kind");
    }

    static void assertProblem(Reply reply, int status, String... detail) {
        reply.expect(status);
        assertThat(reply.header("Content-Type")).startsWith("application/problem+json");
        assertThat(reply.field("detail")).contains(detail);
    }

    @TestConfiguration
    static class Time {
        @Bean
        @Primary
        TestClock testClock() {
            return new TestClock();
        }
    }
}
