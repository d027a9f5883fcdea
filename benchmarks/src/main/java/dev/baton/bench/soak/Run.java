package dev.baton.bench.soak;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import dev.baton.bench.Resources;
import dev.baton.bench.soak.History.Injection;
import dev.baton.bench.soak.Schedule.Step;
import dev.baton.test.DatabaseServer;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import dev.baton.test.RedisServer;
import dev.baton.test.SlotMigration;
import io.lettuce.core.RedisException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Takes one library on one topology through a schedule, and gathers the history. */
final class Run {

    private final Plan plan;
    private final Path folder;
    private final Deployment redis;
    private final List<Client> clients = new ArrayList<>();
    private final Queue<Injection> injections = new ConcurrentLinkedQueue<>();
    private volatile boolean failed;

    private Run(Plan plan, Path folder, Deployment redis) {
        this.plan = plan;
        this.folder = folder;
        this.redis = redis;
    }

    /** Leaves the history in the folder, too. Throws if a worker or a server fails in a way that was not planned. */
    static History perform(Plan plan, DatabaseServer database, Path folder) throws IOException {
        try (Resources resources = new Resources()) {
            String url = database.newDatabase();
            Rows rows = resources.add(new Rows(url, database.username(), database.password()));
            rows.create();
            Run run = new Run(plan, folder, resources.add(plan.topology().start()));
            run.startClients(database, url, resources);
            return run.soak(rows);
        }
    }

    private void startClients(DatabaseServer database, String url, Resources resources) throws IOException {
        Path classes = folder.resolve("defect");
        if (plan.defect() != null) {
            plan.defect().plant(classes);
        }
        String ports =
                redis.seeds().stream().map(seed -> String.valueOf(seed.port())).collect(joining(","));
        for (int client = 0; client < plan.schedule().clients().size(); client++) {
            Map<String, Object> settings = Map.of(
                    "client",
                    client,
                    "library",
                    plan.library(),
                    "topology",
                    plan.topology(),
                    "ports",
                    ports,
                    "database",
                    url,
                    "user",
                    database.username(),
                    "password",
                    database.password(),
                    "history",
                    folder,
                    "fence",
                    plan.defect() != Defect.FENCE_OFF,
                    "rest",
                    plan.restMillis());
            clients.add(resources.add(new Client(redis.servers(), classes, settings)));
        }
        redis.awaitHealthy();
        forEachClient(Client::awaitWorking);
    }

    private History soak(Rows rows) throws IOException {
        Schedule schedule = plan.schedule();
        long start = System.nanoTime();
        together(clients.size() + 1, track -> {
            if (track < clients.size()) {
                follow(schedule.clients().get(track), start, "client-" + track, clients.get(track)::suffer);
            } else {
                follow(schedule.redis(), start, "redis", this::strikeRedis);
            }
        });
        Time.sleepUntil(start + plan.schedule().length().toNanos());
        clients.forEach(Client::heal);
        List<Injection> faults =
                injections.stream().sorted(comparingLong(Injection::from)).toList();
        Files.write(
                folder.resolve("faults.txt"),
                faults.stream().map(Injection::toLine).toList());

        long calm = System.nanoTime();
        forEachClient(client -> client.order("succeed"));
        Queue<String> hanging = new ConcurrentLinkedQueue<>();
        forEachClient(client -> hanging.addAll(client.order("stop")));
        List<String> stillHeld = clients.get(0).order("probe");
        return new History(
                clients.size(),
                start,
                calm,
                History.readHolds(folder),
                faults,
                rows.amounts(),
                List.copyOf(hanging),
                stillHeld);
    }

    private void follow(List<Step> steps, long start, String victim, Consumer<Step> strike) {
        for (Step step : steps) {
            Time.sleepUntil(start + Duration.ofMillis(step.atMillis()).toNanos());
            long from = System.nanoTime();
            if (failed || from - start > plan.schedule().length().toNanos()) {
                return;
            }
            try {
                strike.accept(step);
                injections.add(new Injection(step.fault(), victim, from, System.nanoTime()));
            } catch (RedisException refused) {
                // A starved server can be failed over unplanned, just before the fault. It then excuses nothing.
                redis.awaitHealthy();
            }
        }
    }

    private void strikeRedis(Step step) {
        String key = "key-" + step.pick();
        RedisServer primary = redis.primary(key);
        switch (step.fault()) {
            case FLUSH -> primary.flush();
            case RESTART -> primary.restart();
            case FREEZE -> {
                primary.pause();
                if (plan.topology() == Topology.SINGLE) {
                    Time.sleepMillis(step.lastsMillis());
                } else {
                    redis.awaitSuccessor(key, primary);
                }
                primary.resume();
            }
            case CRASH -> {
                primary.stop();
                redis.awaitSuccessor(key, primary);
                primary.restart();
            }
            case FAILOVER -> redis.failover(key);
            case STALL_REPLICA -> {
                List<RedisServer> replicas = redis.replicas(key);
                replicas.forEach(RedisServer::pause);
                Time.sleepMillis(step.lastsMillis());
                replicas.forEach(RedisServer::resume);
            }
            case MIGRATE -> {
                SlotMigration migration = redis.beginMigration(key);
                Time.sleepMillis(step.lastsMillis());
                migration.finish();
            }
            default -> throw new IllegalArgumentException(step.fault() + " is no fault of Redis");
        }
        redis.awaitHealthy();
    }

    private void forEachClient(Consumer<Client> action) {
        together(clients.size(), client -> action.accept(clients.get(client)));
    }

    private void together(int count, IntConsumer action) {
        Race.run(count, index -> {
                    try {
                        action.accept(index);
                        return true;
                    } catch (RuntimeException e) {
                        failed = true;
                        throw e;
                    }
                })
                .forEach(Outcome::get);
    }
}
