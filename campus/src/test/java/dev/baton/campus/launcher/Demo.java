package dev.baton.campus.launcher;

import dev.baton.campus.support.Api;
import dev.baton.campus.support.Api.Reply;
import dev.baton.campus.support.Booking;
import dev.baton.campus.support.Database;
import dev.baton.campus.support.Instance;
import dev.baton.campus.support.Parallel;
import dev.baton.campus.support.Receiver;
import dev.baton.test.Race;
import dev.baton.test.RedisServer;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.h2.tools.Server;
import org.springframework.jdbc.core.simple.JdbcClient;

/** What {@code ./demo} runs: Redis, a database, a webhook and two instances, all of which end with this process. */
public final class Demo {

    private static final int MENTORINGS = 1_000;
    private static final int TEAMS = 25;

    private final Api first;
    private final Api second;

    private Demo(Api first, Api second) {
        this.first = first;
        this.second = second;
    }

    public static void main(String[] args) throws SQLException {
        boolean checkOnly = List.of(args).contains("--check");
        System.setProperty("h2.bindAddress", "127.0.0.1");
        System.out.println("Starting Redis, a database and two instances of Campus...");
        Database database = new Database(
                "jdbc:h2:mem:campus;DB_CLOSE_DELAY=-1", "sa", UUID.randomUUID().toString());
        JdbcClient sql = database.connect();
        Server h2 = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
        var shared = new Database(
                "jdbc:h2:tcp://127.0.0.1:" + h2.getPort() + "/mem:campus", database.username(), database.password());
        boolean passed;
        try (RedisServer redis = RedisServer.start();
                Receiver webhook = new Receiver();
                Instance one = start(redis, shared, webhook, checkOnly)) {
            one.awaitSchema(); // On H2, two first migrations at once get in each other's way.
            try (Instance two = start(redis, shared, webhook, checkOnly)) {
                Demo demo = new Demo(one.awaitReady(), two.awaitReady());
                boolean oneWinner = demo.raceAcceptAgainstCancel(sql);
                passed = demo.raceForASnapshot(sql) && oneWinner;
                System.out.println(passed ? "\nPassed." : "\nFAILED. The logs are in campus/target/logs.");
                if (!checkOnly) {
                    demo.showAround();
                    Traffic.start(redis, demo.first, demo.second);
                    one.process().awaitLine("Commencing graceful shutdown", Duration.ofDays(365));
                }
            }
        }
        System.exit(passed ? 0 : 1);
    }

    private static Instance start(RedisServer redis, Database database, Receiver webhook, boolean check) {
        List<String> settings = Instance.settings(redis, database, webhook);
        settings.add("--spring.profiles.active=demo");

        // A job that happened to fire would join a race.
        settings.addAll(check ? Instance.schedules("-") : List.of("--campus.jobs.refresh-ranking=-"));
        return new Instance(settings);
    }

    private boolean raceAcceptAgainstCancel(JdbcClient sql) {
        List<Booking> bookings = withProgress(
                "\nApplying for 1,000 mentorings ",
                i -> Booking.apply(either(i), "junior-" + (100 + i % 50), "senior-" + (100 + i % 20), Instant.now()));
        List<String> results = withProgress("Racing accept against cancel  ", i -> {
            Booking booking = bookings.get(i);
            List<Reply> replies =
                    Parallel.values(Race.run(() -> booking.accept(either(i)), () -> booking.cancel(either(i + 1))));
            return replies.get(0).status() + " " + replies.get(1).status() + " " + booking.status(either(i));
        });
        int accepted = Collections.frequency(results, "200 409 EXPECTED");
        int cancelled = Collections.frequency(results, "409 200 CANCEL");
        long both = results.stream().filter(it -> it.startsWith("200 200")).count();
        long refunds = count(sql, "ledger_entry where kind = 'REFUND'");
        System.out.printf(
                "  accept won %d, cancel won %d, both won %d, anything else %d; refunds %d%n",
                accepted, cancelled, both, MENTORINGS - accepted - cancelled - both, refunds);
        return accepted + cancelled == MENTORINGS && refunds == cancelled;
    }

    private boolean raceForASnapshot(JdbcClient sql) {
        Parallel.map(TEAMS, 4, i -> either(i).createProject(i + 1).expect(201));
        Parallel.map(200, 4, i -> either(i).help(1 + i * i % 23, TEAMS - i % 2).expect(200));
        System.out.println("\nAsking for a ranking snapshot, 50 callers at once");
        List<Reply> replies = Parallel.values(Race.run(50, i -> either(i).post("member-1", "/api/snapshots")));
        long errors = replies.stream().filter(reply -> reply.status() != 200).count();
        Set<Long> ids = replies.stream()
                .filter(reply -> reply.status() == 200)
                .map(Reply::id)
                .collect(Collectors.toSet());
        long rows = count(sql, "snapshot");
        System.out.printf("  distinct ids %d, rows in the database %d, errors %d%n", ids.size(), rows, errors);
        return ids.size() == 1 && rows == 1 && errors == 0;
    }

    private void showAround() {
        Instant now = Instant.now();
        Booking.apply(first, "junior-1", "senior-1", now, "Reading query plans", "Why is my index not used?")
                .accept(second)
                .expect(200);
        Booking.apply(first, "junior-1", "senior-1", now, "첫 이력서 검토", "어떤 프로젝트를 앞에 둘까요?");
        IntStream.range(0, 5).forEach(i -> Booking.pay(first, "junior-1"));
        System.out.printf("""

                Instance 1   %1$s   (sign in as junior-1)
                Instance 2   %2$s   (sign in as senior-1)
                Lock console %1$s/actuator/baton/console   (try revoking export:term-1)
                API          %1$s/swagger-ui.html
                A token      curl -X POST %1$s/demo/tokens/junior-1

                Ctrl-C stops everything.
                """, first.url(), second.url());
    }

    private Api either(int turn) {
        return turn % 2 == 0 ? first : second;
    }

    private static long count(JdbcClient sql, String rows) {
        return sql.sql("select count(*) from " + rows).query(Long.class).single();
    }

    private static <T> List<T> withProgress(String title, IntFunction<T> task) {
        System.out.print(title);
        List<T> results = Parallel.map(MENTORINGS, 8, i -> {
            if (i % 50 == 0) {
                System.out.print('.');
                System.out.flush();
            }
            return task.apply(i);
        });
        System.out.println();
        return results;
    }
}
