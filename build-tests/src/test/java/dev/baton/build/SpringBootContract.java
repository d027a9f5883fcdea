package dev.baton.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.test.Jdks;
import dev.baton.test.Ports;
import dev.baton.test.RedisServer;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.h2.tools.Server;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The README's snippets on one version of Spring Boot: a process on Java 17 races a process on Java 25. */
@ExtendWith(Installation.Shared.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SpringBootContract {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final String boot;

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @AutoClose("stop")
    private Server database;

    @AutoClose
    Shop on17;

    @AutoClose
    Shop on25;

    private JdbcClient sql;

    SpringBootContract(String boot) {
        this.boot = boot;
    }

    @BeforeAll
    void start(Installation baton) throws IOException, SQLException {
        database = Server.createTcpServer("-tcpPort", Integer.toString(Ports.free()))
                .start();
        sql = JdbcClient.create(new SingleConnectionDataSource("jdbc:h2:mem:" + boot, "sa", "", true));
        sql.sql("""
                create table ticket (concert bigint, buyer varchar(100));
                create table hall (id bigint primary key, visitors int);
                insert into hall values (0, 0), (1, 0)""").update();
        String url = "jdbc:h2:tcp://127.0.0.1:" + database.getPort() + "/mem:" + boot;
        on17 = new Shop(baton, boot, 17, redis.uri(), url);
        on25 = new Shop(baton, boot, 25, redis.uri(), url);
        for (Shop shop : List.of(on17, on25)) {
            shop.awaitReady();
            // A first request loads classes for seconds, which rivals should not have to wait for.
            shop.get("/buy/0/first");
            shop.get("/enter/0");
        }
    }

    @Test
    void oneOfTheBuyersOfTheLastTicketGetsIt() {
        for (int concert = 1; concert <= 10; concert++) {
            sell(concert, 99);

            assertThat(join(send(8, "/buy/" + concert + "/rival")))
                    .containsOnly("true", "false")
                    .containsOnlyOnce("true");
            assertThat(sold(concert)).isEqualTo(100);
        }
    }

    @Test
    void aLostLockRollsItsTransactionBack() {
        for (Shop shop : List.of(on17, on25)) {
            CompletableFuture<String> purchase = whileTheDatabaseStalls(() -> {
                CompletableFuture<String> sent = shop.send("/buy/20/late");
                await().atMost(PATIENCE)
                        .until(() -> shop.get("/actuator/baton?name=concert:20").contains("Tickets.buy"));
                redis.loseLock("concert:20");
                return sent;
            });

            assertThat(purchase.join()).isEqualTo("LockLostException");
            assertThat(sold(20)).isZero();
        }
    }

    @Test
    void anEntityLoadedBeforeTheLockLosesNoUpdate() {
        for (int round = 0; round < 5; round++) {
            join(send(8, "/enter/1"));
        }

        assertThat(number("select visitors from hall where id = 1")).isEqualTo(40);
    }

    @Test
    void fiftyCallersCauseOneQuery() {
        sell(30, 7);
        sql.sql("set query_statistics true").update(); // Counts from here on.

        List<CompletableFuture<String>> answers = whileTheDatabaseStalls(() -> {
            List<CompletableFuture<String>> sent = send(50, "/sold/30");
            await().atMost(PATIENCE)
                    .until(() -> on17.get("/asking").equals("25")
                            && on25.get("/asking").equals("25"));
            return sent;
        });

        assertThat(join(answers)).containsOnly("7");
        assertThat(number("""
                select sum(execution_count) from information_schema.query_statistics
                where sql_statement like 'select count(*) from ticket%'""")).isEqualTo(1);
    }

    @Test
    void aRecordComputedByOneProcessIsReadByTheOther() {
        assertThat(on17.get("/plan/1")).isEqualTo(on25.get("/plan/1")).isNotEqualTo(on25.get("/plan/2"));
        assertThat(on17.get("/plan/2")).isEqualTo(on25.get("/plan/2"));
    }

    @Test
    void actuatorShowsHealthAndMeters() {
        for (Shop shop : List.of(on17, on25)) {
            assertThat(shop.get("/actuator/health")).contains("\"baton\":{\"status\":\"UP\"");
            assertThat(shop.get("/actuator/metrics")).contains("baton.lock.wait");
        }
    }

    @Test
    void oneProcessIsOnJava17() {
        Jdks.require(17);

        assertThat(on17.get("/versions")).isEqualTo(boot + " on 17");
    }

    @Test
    void theOtherHoldsLocksOnVirtualThreadsOfJava25() {
        Jdks.require(25);

        assertThat(on25.get("/versions")).isEqualTo(boot + " on 25");
        assertThat(on25.get("/enter/0")).startsWith("VirtualThread[");
    }

    private List<CompletableFuture<String>> send(int callers, String path) {
        return IntStream.range(0, callers)
                .mapToObj(i -> (i % 2 == 0 ? on17 : on25).send(path))
                .toList();
    }

    private static List<String> join(List<CompletableFuture<String>> answers) {
        return answers.stream().map(CompletableFuture::join).toList();
    }

    private <T> T whileTheDatabaseStalls(Supplier<T> steps) {
        sql.sql("set exclusive 1").update();
        try {
            return steps.get();
        } finally {
            sql.sql("set exclusive 0").update();
        }
    }

    private void sell(int concert, int tickets) {
        sql.sql("insert into ticket select ?, 'early' from system_range(1, ?)")
                .params(concert, tickets)
                .update();
    }

    private int sold(int concert) {
        return number("select count(buyer) from ticket where concert = " + concert);
    }

    private int number(String query) {
        return sql.sql(query).query(int.class).single();
    }
}
