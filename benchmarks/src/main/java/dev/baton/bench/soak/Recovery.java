package dev.baton.bench.soak;

import static java.util.Objects.requireNonNull;

import dev.baton.bench.Labels;
import dev.baton.bench.soak.Locks.Library;
import dev.baton.test.ChildJvm;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import dev.baton.test.RedisServer;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Times the recovery from one fault at a time, on each library's default settings and at the worst moment. */
public final class Recovery {

    private static final Duration PATIENCE = Duration.ofSeconds(45);
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final String NAME = "recovery";

    /** So many that some lie on the primary that failed. */
    private static final int NAMES = 32;

    private interface Timer {
        /** Returns nanoseconds. */
        long time(Library library, Deployment redis, Locks locks);
    }

    private record Case(String what, double targetSeconds, Topology topology, Timer timer) {}

    private static final List<Case> CASES = List.of(
            new Case("A killed holder's lock moves on", 11, Topology.SINGLE, Recovery::killedHolder),
            new Case("A holder whose lock vanished is told", 4, Topology.SINGLE, Recovery::vanishedLock),
            new Case("A 1 s wait returns while Redis is silent", 1.2, Topology.SINGLE, Recovery::silentRedis),
            resumes("killed", Topology.SENTINEL, RedisServer::stop),
            resumes("frozen", Topology.SENTINEL, RedisServer::pause),
            resumes("killed", Topology.CLUSTER, RedisServer::stop),
            resumes("frozen", Topology.CLUSTER, RedisServer::pause));

    private Recovery() {}

    /** The holder that gets killed. Its arguments are a library and a port. */
    public static void main(String[] args) {
        Library.valueOf(args[0])
                .connect(Topology.SINGLE, List.of(Integer.valueOf(args[1])), null)
                .tryWith(NAME, PATIENCE, grant -> {
                    System.out.println("holding");
                    Time.sleepMillis(PATIENCE.toMillis());
                });
    }

    /** The cases mostly wait, so they run at once, each on its own servers. */
    static void print(List<Library> libraries, PrintWriter out) {
        out.println("| Case | Library | Seconds | Baton's target |\n|---|---|---:|---|");
        for (Library library : libraries) {
            Race.run(CASES.size(), index -> row(CASES.get(index), library))
                    .forEach(outcome -> out.println(outcome.get()));
        }
    }

    private static String row(Case timed, Library library) {
        String start = "| " + timed.what + " | " + Labels.of(library) + " | ";
        try (Deployment redis = timed.topology.start();
                Locks locks = library.connect(
                        timed.topology,
                        redis.seeds().stream().map(RedisServer::port).toList(),
                        null)) {
            require(() -> locks.tryWith("warm-up", SECOND, grant -> {}), "connect");
            double seconds = timed.timer.time(library, redis, locks) / 1e9;
            String verdict = timed.targetSeconds + " s: " + (seconds <= timed.targetSeconds ? "met" : "**missed**");
            return start + String.format(Locale.ROOT, "%.2f | %s |", seconds, library == Library.BATON ? verdict : "");
        } catch (UnsupportedOperationException e) {
            return start + e.getMessage() + " | |";
        }
    }

    /** The holder dies as soon as it has the lock, with its whole lease ahead. */
    private static long killedHolder(Library library, Deployment redis, Locks locks) {
        String port = Integer.toString(redis.primary(NAME).port());
        long killed;
        try (ChildJvm holder = ChildJvm.start(Recovery.class, library.name(), port)) {
            holder.awaitLine("holding");
            killed = System.nanoTime();
        }
        return entry(locks, NAME, PATIENCE) - killed;
    }

    /** The lock vanishes at once, when the next renewal is furthest away. */
    private static long vanishedLock(Library library, Deployment redis, Locks locks) {
        AtomicLong took = new AtomicLong();
        locks.tryWith(NAME, PATIENCE, grant -> {
            long flushed = System.nanoTime();
            grant.onLost(() -> took.set(System.nanoTime() - flushed));
            redis.primary(NAME).flush();
            require(() -> took.get() > 0, "tell the holder");
        });
        return took.get();
    }

    /** Takes the slowest of five calls, the later ones of which meet a connection that has been given up. */
    private static long silentRedis(Library library, Deployment redis, Locks locks) {
        RedisServer server = redis.primary(NAME);
        server.pause();
        long slowest = 0;
        for (int call = 0; call < 5; call++) {
            long start = System.nanoTime();
            locks.tryWith(NAME + call, SECOND, grant -> {});
            slowest = Math.max(slowest, System.nanoTime() - start);
        }
        server.resume();
        return slowest;
    }

    private static Case resumes(String how, Topology topology, Consumer<RedisServer> fault) {
        String what = "Locking resumes after a " + how + " primary's successor is announced, " + Labels.of(topology);
        return new Case(what, 2, topology, (library, redis, locks) -> newPrimary(redis, locks, fault));
    }

    /** Callers keep trying through the outage. The time runs until each has had a name that was never held before. */
    private static long newPrimary(Deployment redis, Locks locks, Consumer<RedisServer> fault) {
        RedisServer primary = redis.primary(NAME);
        RedisServer replica = redis.replicas(NAME).get(0);
        AtomicBoolean announced = new AtomicBoolean();
        List<Outcome<Long>> times = Race.run(NAMES + 1, caller -> {
            if (caller == 0) {
                try {
                    Time.sleepMillis(SECOND.toMillis());
                    fault.accept(primary);
                    require(() -> redis.announces(replica), "fail over");
                    return System.nanoTime();
                } finally {
                    announced.set(true);
                }
            }
            long before = 0;
            while (!announced.get()) {
                locks.tryWith("before-" + caller + "-" + before++, SECOND, grant -> {});
                Time.sleepMillis(100);
            }
            return entry(locks, "after-" + caller, SECOND);
        });
        List<Long> values =
                times.stream().map(time -> requireNonNull(time.get())).toList();
        return Collections.max(values) - values.get(0);
    }

    /** Tries until it gets the lock, and returns when that was. */
    private static long entry(Locks locks, String name, Duration maxWait) {
        AtomicLong entered = new AtomicLong();
        require(() -> locks.tryWith(name, maxWait, grant -> entered.set(System.nanoTime())), "get " + name);
        return entered.get();
    }

    private static void require(BooleanSupplier condition, String what) {
        if (!Time.await(PATIENCE, condition)) {
            throw new IllegalStateException("Could not " + what + " within " + PATIENCE.toSeconds() + " s");
        }
    }
}
