package dev.baton.bench.locks;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntSupplier;

/** The kinds of lock, each with what its callers claim and the libraries that offer it. */
enum Feature {
    EXCLUSIVE(100, 1, Library.BATON, Library.REDISSON, Library.SPRING, Library.SPRING_PUBSUB, Library.SETNX),
    FAIR(100, 1, Library.BATON_FAIR, Library.REDISSON_FAIR),
    READ_MOSTLY(100, 10_000, Library.BATON_READ_WRITE, Library.REDISSON_READ_WRITE),
    LOCK_ALL(100, 1, Library.BATON_ALL, Library.REDISSON_MULTI),
    SEMAPHORE(10, LockLoad.PERMITS, Library.BATON_SEMAPHORE, Library.REDISSON_EXPIRABLE, Library.REDISSON_SEMAPHORE);

    /** How many names are in use, unless they are skewed. */
    final int names;
    /** How many shared claims fit into one name. */
    final int places;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<Library> libraries;

    Feature(int names, int places, Library... libraries) {
        this.names = names;
        this.places = places;
        this.libraries = List.of(libraries);
    }

    Claim claim(IntSupplier draw, String padding) {
        int first = draw.getAsInt();
        if (this != LOCK_ALL) {
            boolean shared = this == SEMAPHORE
                    || (this == READ_MOSTLY && ThreadLocalRandom.current().nextInt(100) < 95);
            return new Claim(List.of(first), shared, padding);
        }
        int second = draw.getAsInt();
        while (second == first) {
            second = draw.getAsInt();
        }
        // In ascending order, which spares Redisson the deadlocks that it resolves by timing out.
        return new Claim(List.of(Math.min(first, second), Math.max(first, second)), false, padding);
    }
}
