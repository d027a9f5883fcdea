package dev.baton.bench.locks;

import dev.baton.bench.Load;
import java.util.List;
import java.util.function.IntFunction;

/** A critical section, bare or behind a lock. */
@FunctionalInterface
interface Section {

    /** Goes in and out, and returns when it was let in, by {@link System#nanoTime}. */
    long visit(Claim claim) throws Exception;

    static Section checkedBy(Occupancy occupancy, int workMillis) {
        return claim -> {
            long entered = System.nanoTime();
            occupancy.visit(claim, workMillis);
            return entered;
        };
    }

    /** Returns a cycle in which each caller keeps to one of the clients' sections. */
    static Load.Cycle cycle(List<Section> clients, IntFunction<Claim> claims) {
        return caller -> {
            Claim claim = claims.apply(caller);
            long start = System.nanoTime();
            return clients.get(caller % clients.size()).visit(claim) - start;
        };
    }

    default Section behind(LockClient client) {
        return claim -> {
            Runnable release = client.lock(claim);
            try {
                return visit(claim);
            } finally {
                release.run();
            }
        };
    }
}
