package dev.baton.bench.soak;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The faults of a run, fixed by its seed. Each client has a track of its own and Redis has one, so faults of different
 * tracks overlap. A track deals its kinds from a shuffled deck, so every kind comes round.
 */
record Schedule(Duration length, List<List<Step>> clients, List<Step> redis) {

    private static final int LEASE_MILLIS = (int) Worker.LEASE.toMillis();

    /**
     * One fault.
     *
     * @param atMillis since the start of the run; a track that is behind goes on as soon as it can
     * @param lastsMillis for faults that last
     * @param pick chooses a primary, and which of a client's links suffer
     */
    record Step(long atMillis, Fault fault, long lastsMillis, int pick) {}

    static Schedule of(long seed, Duration length, int clients, List<Fault> faults) {
        Random seeds = new Random(seed);
        List<Fault> onRedis =
                faults.stream().filter(fault -> !fault.strikesClient()).toList();
        List<Fault> onClients = new ArrayList<>(faults);
        onClients.removeAll(onRedis);
        // Starting a JVM takes long, so a kill comes a quarter as often as the others.
        List<Fault> cheap =
                onClients.stream().filter(fault -> fault != Fault.KILL).toList();
        Collections.nCopies(3, cheap).forEach(onClients::addAll);
        List<Step> redis = track(new Random(seeds.nextLong()), length, onRedis);
        return new Schedule(
                length,
                IntStream.range(0, clients)
                        .mapToObj(client -> track(new Random(seeds.nextLong()), length, onClients))
                        .toList(),
                redis);
    }

    private static List<Step> track(Random random, Duration length, List<Fault> kinds) {
        List<Step> steps = new ArrayList<>();
        Deque<Fault> deck = new ArrayDeque<>();
        long at = random.nextInt(LEASE_MILLIS / 4, LEASE_MILLIS);
        while (at < length.toMillis() && !kinds.isEmpty()) {
            if (deck.isEmpty()) {
                List<Fault> shuffled = new ArrayList<>(kinds);
                Collections.shuffle(shuffled, random);
                deck.addAll(shuffled);
            }
            Fault fault = deck.pop();
            long lasts = lasts(fault, random);
            steps.add(new Step(at, fault, lasts, random.nextInt(1_000_000)));
            long calm = fault.strikesClient() ? random.nextInt(100, 900) : random.nextInt(2500, 5000);
            at += lasts + recoveryMillis(fault) + calm;
        }
        return List.copyOf(steps);
    }

    /** Some faults end well within a lease, and the others outlast it. */
    private static long lasts(Fault fault, Random random) {
        return switch (fault) {
            case KILL, DROP_REPLY, FLUSH, RESTART, CRASH, FAILOVER -> 0;
            default ->
                fault == Fault.PAUSE_AT_COMMIT || random.nextInt(5) < 2
                        ? random.nextInt(LEASE_MILLIS * 14 / 10, LEASE_MILLIS * 19 / 10)
                        : random.nextInt(LEASE_MILLIS / 20, LEASE_MILLIS * 8 / 10);
        };
    }

    private static long recoveryMillis(Fault fault) {
        return switch (fault) {
            case KILL, CRASH, FREEZE -> 3000;
            case FAILOVER, RESTART -> 1000;
            default -> 0;
        };
    }
}
