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
import dev.baton.campus.support.Seed;
import dev.baton.campus.support.Workload;
import dev.baton.test.DatabaseServer;
import dev.baton.test.Race;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.core.simple.JdbcClient;

@ResourceLock("a fleet of processes")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class TwoProcessesOnMariaDbTest {

    private static final int ROUNDS = 6;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @AutoClose
    private Fleet fleet;

    private JdbcClient sql;
    private List<Api> apis;

    @BeforeAll
    void start() {
        fleet = new Fleet(DatabaseServer.mariaDb());
        List<String> settings = new ArrayList<>(Instance.schedules("-"));
        settings.addAll(List.of(
                "--spring.profiles.active=demo", "--campus.webhook.timeout=1s", "--campus.webhook.retry-every=500ms"));
        Stream.of("published", "processing", "resubmitted", "check-interval")
                .forEach(name -> settings.add("--spring.modulith.events.staleness." + name + "=3s"));
        apis = fleet.start(2, settings).stream().map(Instance::awaitReady).toList();
        sql = fleet.sql();
    }

    static Stream<Arguments> pairsThatCanMeet() {
        return Stream.of("WAITING", "EXPECTED", "DONE").flatMap(status -> {
            List<Action> actions = Stream.of(Action.values())
                    .filter(it -> it.appliesTo(status))
                    .toList();
            return actions.stream()
                    .flatMap(a ->
                            actions.stream().filter(b -> a.compareTo(b) <= 0).map(b -> Arguments.of(status, a, b)));
        });
    }

    @ParameterizedTest(name = "{1} and {2} on a record that is {0}")
    @MethodSource("pairsThatCanMeet")
    void racingActionsEndAsIfOneHadComeFirst(String status, Action a, Action b) {
        for (int round = 0; round < ROUNDS; round++) {
            Api one = apis.get(round % 2);
            Api other = apis.get(1 - round % 2);
            Booking booking = dueBooking(status);
            History before = History.read(sql, booking.id());

            List<Reply> replies = Parallel.values(Race.run(() -> a.send(one, booking), () -> b.send(other, booking)));

            assertThat(replies).allSatisfy(reply -> assertThat(reply.status()).isIn(200, 409));
            assertThat(replies)
                    .allSatisfy(reply -> assertThat(reply.field("failed")).isIn("", "0"));
            History after = History.read(sql, booking.id());
            int first = replies.get(0).status();
            int second = replies.get(1).status();
            assertThat(serial(before, a, first, b, second).equals(Optional.of(after))
                            || serial(before, b, second, a, first).equals(Optional.of(after)))
                    .as("%s left %s", replies, after)
                    .isTrue();
        }
    }

    @Test
    void oneApplicationSentToBothInstancesMakesOneRecord() {
        for (int round = 0; round < ROUNDS; round++) {
            var application =
                    Booking.application(Booking.pay(apis.get(0), "junior-2").id(), "senior-2", Instant.now());

            assertThat(Parallel.values(Race.run(2, i -> apis.get(i).post("junior-2", "/api/mentorings", application))))
                    .extracting(Reply::status)
                    .containsExactlyInAnyOrder(201, 200);
        }
    }

    @Test
    void fiftyCallersShareOneSnapshotWhichOutlivesRedis() throws InterruptedException {
        Parallel.map(4, 4, i -> apis.get(i % 2).createProject(i + 1).expect(201));
        Parallel.map(40, 4, i -> apis.get(i / 2 % 2).help(1 + i % 2, 2 - i % 2).expect(200));

        Set<Long> ids = new HashSet<>(Parallel.values(Race.run(50, this::snapshot)));
        for (int i = 0; i < 5; i++) {
            Thread.sleep(100); // The spacing is the scenario.
            ids.add(snapshot(i));
        }
        fleet.redis().flush();
        ids.addAll(Parallel.values(Race.run(50, this::snapshot)));

        assertThat(ids).hasSize(1);
        assertThat(column("select id from snapshot")).map(Long::valueOf).containsExactlyElementsOf(ids);
        assertThat(apis.get(1).all("member-1", "/api/snapshots/" + snapshot(0) + "/standings"))
                .map(it -> it.get("given").asInt())
                .containsExactly(20, 20, 0, 0);
    }

    @Test
    void koreanEmojiAndMarkupSurviveTheDatabaseAndARedelivery() {
        fleet.assertTextRoundTrips(apis.get(0), apis.get(1));
    }

    @Nested
    class Security extends SecurityScenarios {
        @Override
        Target target() {
            return bothProcesses();
        }
    }

    @Nested
    class Input extends InputScenarios {
        @Override
        Target target() {
            return bothProcesses();
        }
    }

    @Nested
    class Text extends TextScenarios {
        @Override
        Target target() {
            return bothProcesses();
        }
    }

    /** These come last: one kills an instance, and the next replaces the data. */
    @Nested
    @Order(Integer.MAX_VALUE)
    @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    class Destructive {

        @Test
        @Order(1)
        void moneyAddsUpAfterAKillARedisRestartAndAFailingWebhook() {
            Workload workload = new Workload(20270102, apis, fleet::makeDue);
            Random webhook = new Random(7);
            fleet.webhook().behave(message -> {
                int dice = webhook.nextInt(100);
                Thread.sleep(dice < 2 ? 1_200 : dice < 12 ? 50 : 0); // The slowest answers come after the timeout.
                return dice < 70 ? 204 : 503;
            });

            workload.runWhile(() -> {
                workload.awaitMoreSuccesses(150);
                fleet.instance(1).close();
                workload.awaitMoreSuccesses(30);
                fleet.redis().restart();
                workload.awaitMoreSuccesses(150);
            });
            fleet.webhook().behave(message -> 204);
            await().atMost(PATIENCE)
                    .until(() -> Action.FINISH_MESSAGE
                            .send(apis.get(0), null)
                            .field("failed")
                            .equals("0"));
            await().atMost(PATIENCE)
                    .until(() -> column("select id from EVENT_PUBLICATION").isEmpty());

            Map<List<Action>, History> valid = History.allValid();
            for (String id : column("select id from mentoring")) {
                History history = History.read(sql, Long.parseLong(id));
                List<Action> acknowledged = workload.acknowledged(Long.parseLong(id));
                assertThat(acknowledged).doesNotHaveDuplicates();
                assertThat(valid.entrySet())
                        .as("mentoring %s: %s after %s", id, history, acknowledged)
                        .anyMatch(it ->
                                it.getValue().equals(history) && it.getKey().containsAll(acknowledged));
            }
            assertThat(column("""
                        select id from payment p
                        where not (select sum(amount) from ledger_entry where payment_id = p.id)
                            <=> case when state in ('UNUSED', 'HELD') then -amount else 0 end""")).as("payments whose entries do not balance").isEmpty();
            assertThat(column("select reference from payment where state = 'REFUNDED'"))
                    .isNotEmpty()
                    .allSatisfy(reference -> {
                        assertThat(fleet.webhook().refundKeys(reference)).containsExactly("refund-" + reference);
                        assertThat(fleet.webhook().acknowledged("refund-" + reference))
                                .hasSize(1);
                    });
            assertThat(column("select reference from payment where state <> 'REFUNDED'"))
                    .allSatisfy(reference ->
                            assertThat(fleet.webhook().refundKeys(reference)).isEmpty());
            assertThat(
                            column(
                                    "select id from mentoring where status in ('EXPECTED', 'DONE') and starts_at < '2021-01-01'"))
                    .isNotEmpty()
                    .allSatisfy(id -> {
                        assertThat(History.read(sql, Long.parseLong(id)).notifications())
                                .containsOnlyOnce("finished junior", "finished senior");
                        assertThat(fleet.webhook().acknowledged("mentoring-" + id + "-finished-junior"))
                                .hasSize(1);
                        assertThat(fleet.webhook().acknowledged("mentoring-" + id + "-finished-senior"))
                                .hasSize(1);
                    });
        }

        @Test
        @Order(2)
        void aPageReadsAsFewRowsFromAnyCursor() {
            int rows = 20_000;
            Seed.fill(sql, rows);
            sql.sql("update payment set state = 'UNUSED' where state = 'CREDITED'")
                    .update();

            // The counters are the whole server's, so the background jobs wait meanwhile, at the tables that they use.
            sql.sql("lock tables EVENT_PUBLICATION write, baton_fence write").update();
            try {
                for (int cursor = rows / 10; cursor < rows; cursor += rows / 10) {
                    for (String list :
                            List.of("mentorings?", "payments?", "payments?unused=true&", "ledger?", "inbox?")) {
                        assertReadsOnePage("junior-2", "/api/" + list + "cursor=" + cursor);
                    }
                    assertReadsOnePage("senior-2", "/api/mentorings?cursor=" + cursor);
                }
            } finally {
                sql.sql("unlock tables").update();
            }
        }

        private void assertReadsOnePage(String user, String path) {
            long before = indexEntriesRead();

            assertThat(apis.get(0).get(user, path).expect(200).json().get("items"))
                    .hasSize(10);
            // A page of 10 and one to look ahead, each counted up to twice.
            assertThat(indexEntriesRead() - before).as("%s for %s", path, user).isBetween(10L, 22L);
        }

        /** Entries that a pushed-down condition skips are counted only as its attempts. */
        private long indexEntriesRead() {
            return sql.sql("""
                select sum(variable_value) from information_schema.global_status
                where variable_name in ('handler_read_next', 'handler_read_prev', 'handler_icp_attempts')""").query(Long.class).single();
        }
    }

    private Scenarios.Target bothProcesses() {
        return new Scenarios.Target(apis.get(0), apis.get(1), Clock.system(ZoneId.of("Asia/Seoul")));
    }

    /** Returns what the model leaves after two actions in this order, if it gives the answers that were seen. */
    private static Optional<History> serial(History start, Action a, int answerToA, Action b, int answerToB) {
        return step(start, a, answerToA).flatMap(middle -> step(middle, b, answerToB));
    }

    private static Optional<History> step(History before, Action action, int answer) {
        Optional<History> after = before.after(action);
        int expected = after.isPresent() || action.isJob() ? 200 : 409;
        return answer == expected ? Optional.of(after.orElse(before)) : Optional.empty();
    }

    private long snapshot(int caller) {
        // The id must be readable at once, through the other instance too.
        long id = apis.get(caller % 2)
                .post("member-1", "/api/snapshots")
                .expect(200)
                .id();
        apis.get(1 - caller % 2)
                .get("member-1", "/api/snapshots/" + id + "/standings")
                .expect(200);
        return id;
    }

    private Booking dueBooking(String status) {
        Booking booking = Booking.apply(apis.get(0), "junior-1", "senior-1", Instant.now());
        if (!status.equals("WAITING")) {
            booking.accept(apis.get(1)).expect(200);
        }
        fleet.makeDue(booking);
        if (status.equals("DONE")) {
            booking.done(apis.get(1)).expect(200);
        }
        return booking;
    }

    private List<String> column(String query) {
        return sql.sql(query).query(String.class).list();
    }
}
