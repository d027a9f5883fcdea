package dev.baton.campus.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.campus.support.Api;
import dev.baton.campus.support.Api.Reply;
import dev.baton.campus.support.Booking;
import dev.baton.campus.support.Fleet;
import dev.baton.campus.support.Instance;
import dev.baton.campus.support.Parallel;
import dev.baton.campus.support.Seed;
import dev.baton.test.DatabaseServer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@code ./demo --timings} runs: the same requests against a small and a large database, turn by turn. */
public final class Timings {

    private static final int WARM_UP = 40;
    private static final int ROUNDS = 100;
    private static final int JOB_ROUNDS = 5;
    private static final int DUE = 100;

    private final Map<String, List<Long>> nanos = new LinkedHashMap<>();
    private final Random random = new Random(1);
    private final int rows;
    private final Fleet fleet;
    private final Api api;
    private int teams;

    private Timings(int rows, Fleet fleet) {
        this.rows = rows;
        this.fleet = fleet;
        this.teams = rows;
        api = fleet.instance(0).awaitReady();
        Seed.fill(fleet.sql(), rows);
    }

    public static void main(String[] args) {
        List<String> settings = new ArrayList<>(Instance.schedules("-"));
        settings.add("--spring.profiles.active=demo");
        try (Fleet one = new Fleet(DatabaseServer.mariaDb());
                Fleet other = new Fleet(DatabaseServer.mariaDb())) {
            System.out.println("Starting and filling two databases...");
            Stream.of(one, other).forEach(fleet -> fleet.start(1, settings));
            List<Timings> sizes = List.of(new Timings(1_000, one), new Timings(100_000, other));
            System.out.println("Timing...");
            inTurns(sizes, WARM_UP, Timings::requests);
            inTurns(sizes, 1, Timings::build);
            sizes.forEach(size -> size.nanos.clear());
            inTurns(sizes, ROUNDS, Timings::requests);
            inTurns(sizes, JOB_ROUNDS, Timings::build);
            inTurns(sizes, JOB_ROUNDS, Timings::jobs);
            System.out.println("\n| Median, ms | 1,000 rows | 100,000 rows | Ratio |\n|---|--:|--:|--:|");
            for (String name : sizes.get(0).nanos.keySet()) {
                double small = sizes.get(0).medianMillis(name);
                double large = sizes.get(1).medianMillis(name);
                System.out.printf(Locale.ROOT, "| %s | %.2f | %.2f | %.2f |%n", name, small, large, large / small);
            }
        }
    }

    private static void inTurns(List<Timings> sizes, int rounds, Consumer<Timings> round) {
        IntStream.range(0, rounds).forEach(i -> sizes.forEach(round));
    }

    private void requests() {
        long payment =
                time("Record a payment", () -> Booking.pay(api, "junior-1")).id();
        var application = Booking.application(payment, "senior-1", Instant.now());
        time("Apply", () -> api.post("junior-1", "/api/mentorings", application));
        Booking booking = book();
        time("Accept", () -> booking.accept(api));
        fleet.makeDue(booking);
        time("Done", () -> booking.done(api));
        time("Admin refund", () -> booking.refund(api));
        Booking refused = book();
        time("Refuse", () -> refused.refuse(api));
        Booking cancelled = book();
        time("Cancel", () -> cancelled.cancel(api));

        String cursor = "cursor=" + random.nextInt(rows / 2, rows);
        get("Read a mentoring", "admin", "/api/mentorings/" + random.nextInt(1, rows));
        get("List mentorings, junior", "junior-2", "/api/mentorings?" + cursor);
        get("List mentorings, senior", "senior-2", "/api/mentorings?" + cursor);
        get("List mentorings, admin", "admin", "/api/mentorings?" + cursor);
        get("List payments", "junior-2", "/api/payments?" + cursor);
        get("List unused payments", "junior-2", "/api/payments?unused=true");
        get("List ledger", "senior-2", "/api/ledger");
        get("Payouts", "senior-2", "/api/payouts");
        get("Inbox", "junior-2", "/api/inbox");

        api.token("member-1");
        time("Record help", () -> api.help(1, random.nextInt(2, rows)));
        get("Read a project", "admin", "/api/teams/1/" + random.nextInt(1, rows) + "/project");
        long snapshot = time("Current snapshot, fresh", () -> api.post("admin", "/api/snapshots"))
                .id();
        get("Latest snapshot", "admin", "/api/snapshots/latest");
        String page = "/api/snapshots/%d/standings?size=100&cursor=%d-%d"
                .formatted(snapshot, snapshot, random.nextInt(1, rows - 100));
        fleet.redis().keys("*snapshot-chunk*").forEach(key -> fleet.redis().command("DEL", key));
        get("Ranking page of 100, not cached", "admin", page);
        get("Ranking page of 100, cached", "admin", page);
    }

    private void build() {
        api.token("member-" + ++teams);
        time("Create a project", () -> api.createProject(teams));
        time("Build a snapshot", () -> api.post("admin", "/api/snapshots"));
    }

    private void jobs() {
        Parallel.map(2 * DUE, 2, i -> {
            Booking booking = book();
            if (i < DUE) {
                booking.accept(api).expect(200);
            }
            fleet.makeDue(booking);
            return booking;
        });
        for (String job : List.of("auto-cancel", "auto-done", "finish-message")) {
            job(job, job + ", " + DUE + " due", DUE);
            job(job, job + ", none due", 0);
        }
        api.createProject(++teams).expect(201);
        api.post("admin", "/api/snapshots").expect(200);
        fleet.sql()
                .sql(
                        "update snapshot set created_at = '2020-01-01' where created_at > '2021-01-01' order by id limit 1")
                .update();
        job("prune-ranking", "prune-ranking, one snapshot", 1);
    }

    private void job(String job, String name, int due) {
        Reply reply = time(name, () -> api.post("admin", "/api/jobs/" + job));
        assertThat(reply.field("changed")).as(name).isEqualTo(Integer.toString(due));
    }

    private Booking book() {
        return Booking.apply(api, "junior-1", "senior-1", Instant.now());
    }

    private void get(String name, String user, String path) {
        time(name, () -> api.get(user, path));
    }

    private Reply time(String name, Supplier<Reply> request) {
        // Deliveries from the previous request would compete for the processor.
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> fleet.sql()
                        .sql("select 1 from EVENT_PUBLICATION limit 1")
                        .query()
                        .listOfRows()
                        .isEmpty());
        long start = System.nanoTime();
        Reply reply = request.get();
        nanos.computeIfAbsent(name, unused -> new ArrayList<>()).add(System.nanoTime() - start);
        assertThat(reply.status()).as("%s", reply).isIn(200, 201);
        return reply;
    }

    private double medianMillis(String name) {
        List<Long> sorted = nanos.get(name).stream().sorted().toList();
        return sorted.get(sorted.size() / 2) / 1e6;
    }
}
