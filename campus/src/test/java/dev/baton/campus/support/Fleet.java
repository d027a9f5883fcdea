package dev.baton.campus.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.campus.support.Api.Reply;
import dev.baton.test.DatabaseServer;
import dev.baton.test.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Instances in processes of their own, with the Redis, the database and the webhook that they share. */
public final class Fleet implements AutoCloseable {

    private final DatabaseServer server;
    private final Database database;
    private final JdbcClient sql;
    private final RedisServer redis = RedisServer.start();
    private final Receiver webhook = new Receiver();
    private final List<Instance> instances = new ArrayList<>();

    /** Takes over the server. */
    public Fleet(DatabaseServer server) {
        this.server = server;
        database = Database.on(server);
        sql = database.connect();
    }

    public List<Instance> start(int count, List<String> more) {
        List<String> settings = Instance.settings(redis, database, webhook);
        settings.addAll(more);
        IntStream.range(0, count).forEach(i -> instances.add(new Instance(settings)));
        return instances;
    }

    public Instance instance(int index) {
        return instances.get(index);
    }

    public JdbcClient sql() {
        return sql;
    }

    public RedisServer redis() {
        return redis;
    }

    public Receiver webhook() {
        return webhook;
    }

    /** Moves a record into the past, since the instances' clocks are out of a test's reach. */
    public void makeDue(Booking booking) {
        sql.sql("""
                        update mentoring set created_at = timestamp '2020-01-01 00:00:00',
                            starts_at = case when starts_at is not null then timestamp '2020-01-02 00:00:00' end,
                            finish_message_due =
                                case when finish_message_due is not null then timestamp '2020-01-02 00:40:00' end
                        where id = ?""").param(booking.id()).update();
    }

    /** Sends text to one instance, and reads it from the other and, after a failed first delivery, at the webhook. */
    public void assertTextRoundTrips(Api one, Api other) {
        String text = "이력서 검토 🎓👩‍💻 <b>'; drop table mentoring; --\\";
        Set<JsonNode> seen = ConcurrentHashMap.newKeySet();
        webhook.behave(message -> seen.add(message) ? 503 : 204);

        Booking booking = Booking.apply(one, "junior-3", "senior-3", Instant.now(), text, "😀".repeat(1000));

        Reply stored = other.get("senior-3", booking.path());
        assertThat(stored.field("topic")).isEqualTo(text);
        assertThat(stored.field("question")).isEqualTo("😀".repeat(1000));
        assertThat(stored.json().at("/times/0").asString())
                .isEqualTo(booking.time().toString());
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(webhook.acknowledged("mentoring-" + booking.id() + "-applied-senior"))
                        .map(message -> message.get("text").asString())
                        .containsExactly(text + ": junior-3 applied to senior-3"));
        webhook.behave(message -> 204);
    }

    @Override
    public void close() {
        instances.forEach(Instance::close);
        webhook.close();
        redis.close();
        server.close();
    }
}
