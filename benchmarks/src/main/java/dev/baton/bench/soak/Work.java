package dev.baton.bench.soak;

import dev.baton.bench.Labels;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** What a worker's threads do. Each kind has its own names, which all workers share. */
enum Work {
    /** Read-modify-write on a SQL row, with the fence. */
    FENCED(3, 8),
    /** The same with default settings: the lease is checked before the commit, and there is no fence. */
    UNFENCED(3, 8),
    /** Holds of up to two leases, which need renewal. */
    LONG(4, 4),
    /** One name, always contended. */
    HOT(4, 1),
    /** The same with nobody else in the process, so that a thread's next request races its own release. */
    DUEL(1, 1),
    /** A few dozen names, with single attempts and short waits that are often withdrawn. */
    SPREAD(6, 32),
    /** Single attempts on many names at once, through the asynchronous API, which fills large batches. */
    BURST(2, 1024);

    private static final int BURST_SIZE = 128;

    final int threads;

    @SuppressWarnings("ImmutableEnumChecker") // Stream.toList is unmodifiable.
    final List<String> names;

    Work(int threads, int names) {
        this.threads = threads;
        this.names = IntStream.range(0, names)
                .mapToObj(number -> Labels.of(this) + "-" + number)
                .toList();
    }

    boolean updatesRow() {
        return this == FENCED || this == UNFENCED;
    }

    String anyName() {
        return names.get(random(names.size()));
    }

    List<String> anyNames() {
        int first = random(names.size());
        return IntStream.range(first, first + BURST_SIZE)
                .mapToObj(index -> names.get(index % names.size()))
                .toList();
    }

    Duration anyWait() {
        return switch (this) {
            case BURST -> Duration.ZERO;
            case SPREAD -> Duration.ofMillis(random(8) == 0 ? 100 : 0);
            // Most give up soon, or one frozen holder would gather every thread behind its row.
            case FENCED, UNFENCED -> Duration.ofMillis(random(16) == 0 ? 2000 : 100);
            case LONG, HOT, DUEL -> Duration.ofSeconds(5);
        };
    }

    /** Returns how long a holder stays, beyond any SQL. */
    Duration anyStay() {
        return switch (this) {
            case FENCED, UNFENCED -> Duration.ZERO;
            case LONG -> Duration.ofMillis(random(10) == 0 ? random(2 * (int) Worker.LEASE.toMillis()) : random(200));
            case HOT, DUEL -> Duration.ofNanos(100_000);
            case SPREAD, BURST -> Duration.ofMillis(1);
        };
    }

    private static int random(int bound) {
        return ThreadLocalRandom.current().nextInt(bound);
    }
}
