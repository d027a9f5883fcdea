package dev.baton.bench.locks;

import dev.baton.bench.Load;
import dev.baton.bench.Trial;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Who locks what.
 *
 * @param threads per client
 * @param places how many shared claims fit into one resource
 * @param claims gives a thread's next claim
 */
public record LockLoad(
        String name, String what, int clients, int threads, int workMillis, int places, IntFunction<Claim> claims) {

    static final int PERMITS = 8;
    private static final int ACCOUNTS = 100;
    private static final Claim ONE_NAME = Claim.exclusive(0);
    private static final Claim ONE_SHARE = new Claim(List.of(0), true);

    public static final LockLoad SOLO =
            new LockLoad("solo", "changing names", 1, 1, 0, 1, thread -> Claim.exclusive(random(Occupancy.RESOURCES)));
    public static final LockLoad SPREAD = new LockLoad("spread", "a name each", 1, 64, 0, 1, Claim::exclusive);
    public static final LockLoad HOT = oneName("hot", 4, 16);
    public static final LockLoad DUEL = oneName("duel", 4, 1);
    static final LockLoad RELAY =
            new LockLoad("relay", "one name, a pause of 0.1 ms between cycles", 4, 1, 0, 1, thread -> {
                LockSupport.parkNanos(100_000);
                return ONE_NAME;
            });
    static final LockLoad WORK = new LockLoad("work", "one name, 1 ms of work inside", 4, 16, 1, 1, thread -> ONE_NAME);
    static final LockLoad FAIR = oneName("fair", 4, 16);
    static final LockLoad READ_MOSTLY = new LockLoad(
            "read-mostly", "one name, 95% reads", 4, 16, 0, 64, thread -> Feature.READ_MOSTLY.claim(() -> 0, ""));
    static final LockLoad TRANSFER = new LockLoad(
            "transfer",
            "two random names of " + ACCOUNTS,
            4,
            16,
            0,
            1,
            thread -> Feature.LOCK_ALL.claim(() -> random(ACCOUNTS), ""));
    static final LockLoad SEMAPHORE =
            new LockLoad("semaphore", PERMITS + " permits", 4, 16, 0, PERMITS, thread -> ONE_SHARE);

    static LockLoad oneName(String name, int clients, int threads) {
        return new LockLoad(name, "one name", clients, threads, 0, 1, thread -> ONE_NAME);
    }

    public String description() {
        return count(clients, "client") + " x " + count(threads, "thread") + ", " + what;
    }

    /** Connects the clients, all in this JVM, and returns a trial that checks exclusion while it times them. */
    public Trial inThisJvm(Supplier<LockClient> connect) {
        List<LockClient> connected = Stream.generate(connect).limit(clients).toList();
        return Load.ofThreads(clients * threads, cycle(connected, Occupancy.inMemory(places)));
    }

    Load.Cycle cycle(List<LockClient> connected, Occupancy occupancy) {
        Section inside = Section.checkedBy(occupancy, workMillis);
        return Section.cycle(connected.stream().map(inside::behind).toList(), claims);
    }

    /** Like {@link #inThisJvm}, with a chain of futures in place of each thread. */
    Trial asFutures(Supplier<AsyncLockClient> connect) {
        return AsyncLockClient.trial(
                Stream.generate(connect).limit(clients).toList(),
                clients * threads,
                claims,
                Section.checkedBy(Occupancy.inMemory(places), workMillis));
    }

    private static int random(int bound) {
        return ThreadLocalRandom.current().nextInt(bound);
    }

    private static String count(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
