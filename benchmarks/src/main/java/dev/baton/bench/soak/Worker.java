package dev.baton.bench.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.bench.Labels;
import dev.baton.bench.soak.Locks.Grant;
import dev.baton.test.Race;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.LogManager;
import java.util.stream.Stream;

/**
 * One client JVM. Its threads do every kind of {@link Work} and record each hold. It takes its settings from the system
 * properties that {@link Client} sets, and orders from standard input. An undocumented exception ends it.
 */
public final class Worker {

    /** Short, so that a fault can outlast it and still be brief. */
    static final Duration LEASE = Duration.ofSeconds(1);

    static final Duration COMMIT_HOLD = Duration.ofMillis(500);

    private static final long LOOK_NANOS = Duration.ofMillis(20).toNanos();
    private static final int PROBES = 32;

    private final int client = Integer.parseInt(setting("client"));
    private final boolean fences = Boolean.parseBoolean(setting("fence"));
    private final long restMillis = Long.parseLong(setting("rest"));
    private final Rows rows = new Rows(setting("database"), setting("user"), setting("password"));
    private final Locks locks = Locks.Library.valueOf(setting("library"))
            .connect(
                    Topology.valueOf(setting("topology")),
                    Stream.of(setting("ports").split(",")).map(Integer::valueOf).toList(),
                    LEASE);
    private final History.Recorder history = new History.Recorder(Path.of(setting("history")));
    private final Map<Work, Long> lastSuccess = new ConcurrentHashMap<>();
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean stopped;

    private Worker() throws IOException {}

    public static void main(String[] args) throws Exception {
        LogManager.getLogManager().reset();
        new Worker().serve();
    }

    private void serve() throws IOException {
        for (Work work : Work.values()) {
            for (int i = 0; i < work.threads; i++) {
                Thread thread = new Thread(() -> repeat(work), Labels.of(work));
                thread.setUncaughtExceptionHandler((failed, exception) -> {
                    exception.printStackTrace();
                    Runtime.getRuntime().halt(1);
                });
                threads.add(thread);
            }
        }
        threads.forEach(Thread::start);
        System.out.println("started");
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String order = orders.readLine(); order != null; order = orders.readLine()) {
            String answer = "";
            switch (order) {
                case "hold-commits" -> rows.holdCommits(COMMIT_HOLD);
                case "succeed" -> awaitSuccessOfAllWork();
                case "stop" -> answer = String.join(" ", stop());
                case "probe" -> answer = String.join(" ", namesStillHeld());
                default -> throw new IllegalArgumentException(order);
            }
            System.out.println(order + ":" + answer);
        }
    }

    private void repeat(Work work) {
        while (!stopped) {
            long start = System.nanoTime();
            if (work == Work.BURST) {
                locks.tryWithEach(work.anyNames(), this::holdAll);
            } else {
                locks.tryWith(work.anyName(), work.anyWait(), grant -> hold(work, grant));
            }
            // A thread that is refused at once must not spin.
            boolean refused = lastSuccess.getOrDefault(work, start) - start <= 0;
            Time.sleepMillis(restMillis * (work == Work.BURST ? 10 : 1) + (refused ? 10 : 0));
        }
    }

    private void holdAll(List<Grant> grants) {
        long entered = System.nanoTime();
        Time.sleepUntil(entered + Work.BURST.anyStay().toNanos());
        long asked = System.nanoTime();
        List<CompletableFuture<Hold>> holds = grants.stream()
                .map(grant -> grant.isHeldAsync()
                        .thenApply(held -> new Hold(
                                client,
                                Work.BURST,
                                grant.name(),
                                grant.token(),
                                entered,
                                held ? asked : Hold.NONE,
                                Hold.NONE)))
                .toList();
        record(holds.stream().map(CompletableFuture::join).toList());
    }

    private void hold(Work work, Grant grant) {
        long entered = System.nanoTime();
        long leaveAt = entered + work.anyStay().toNanos();
        long validUntil = Hold.NONE;
        long written = Hold.NONE;
        try {
            // The clock is read before each question, so a yes covers all the time up to that reading.
            for (long now = entered; grant.isHeld(); now = System.nanoTime()) {
                validUntil = now;
                if (work.updatesRow() && written == Hold.NONE) {
                    written = grant.increment(rows, fences && work == Work.FENCED);
                } else if (now - leaveAt < 0) {
                    Time.sleepUntil(Math.min(leaveAt, now + LOOK_NANOS));
                } else {
                    break;
                }
            }
        } finally {
            record(List.of(new Hold(client, work, grant.name(), grant.token(), entered, validUntil, written)));
        }
    }

    private void record(List<Hold> holds) {
        history.record(holds);
        holds.stream()
                .filter(Hold::succeeded)
                .findAny()
                .ifPresent(hold -> lastSuccess.merge(hold.work(), hold.entered(), Math::max));
    }

    /** The checker, not this wait, reports work that never succeeds. */
    private void awaitSuccessOfAllWork() {
        long since = System.nanoTime();
        Time.await(
                Checker.PROGRESS_LIMIT,
                () -> Stream.of(Work.values()).allMatch(work -> lastSuccess.getOrDefault(work, since) > since));
    }

    /** Returns the work of threads that hang. Stays connected, so that a lock which is renewed by mistake stays held. */
    private List<String> stop() {
        stopped = true;
        Time.await(Checker.PROGRESS_LIMIT, () -> threads.stream().noneMatch(Thread::isAlive));
        return threads.stream().filter(Thread::isAlive).map(Thread::getName).toList();
    }

    private List<String> namesStillHeld() {
        List<String> names =
                Stream.of(Work.values()).flatMap(work -> work.names.stream()).toList();
        Map<String, Boolean> free = new ConcurrentHashMap<>();
        long deadline = System.nanoTime() + 5 * LEASE.toNanos();
        Race.run(PROBES, probe -> {
                    for (int i = probe; i < names.size(); i += PROBES) {
                        Duration left = Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
                        free.put(names.get(i), locks.tryWith(names.get(i), left, grant -> {}));
                    }
                    return true;
                })
                .forEach(outcome -> outcome.get());
        return names.stream().filter(name -> !free.getOrDefault(name, false)).toList();
    }

    private static String setting(String name) {
        return requireNonNull(System.getProperty("soak." + name), name);
    }
}
