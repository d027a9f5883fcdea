package dev.baton.internal.flight;

import dev.baton.Lease;
import dev.baton.LockInterruptedException;
import dev.baton.internal.Waits;
import dev.baton.spi.LockMode;
import dev.baton.spi.ScopedLock;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One caller's access to one key: its value and its lock. Values are decoded on that caller's side of each wait. */
record Lookup<V extends @Nullable Object>(Flights flights, Policy<V> policy, String key, Slot slot, Waiter waiter) {

    /** Reads the value from Redis, and keeps a local copy if those are on. */
    CompletableFuture<@Nullable Found<V>> fresh() {
        LocalCopy<V> copy = policy.copy();
        LocalCopy.Entry<V> entry = copy == null ? null : copy.prepare(key, slot.lane());
        if (copy == null || entry == null) {
            return read(Slot.VALUE);
        }
        long readAt = System.nanoTime();
        return read(Slot.VALUE, true, stored -> {
            Found<V> found = policy.codec().decode(stored.bytes());
            if (found != null && stored.ttlMillis() > 0) {
                entry.fill(found.value(), readAt, stored.ttlMillis());
            } else {
                copy.discard(key, entry);
            }
            return found;
        });
    }

    /** Reads the value that may be served while another caller refreshes it. */
    CompletableFuture<@Nullable Found<V>> stale() {
        return policy.staleFor().isZero() ? CompletableFuture.completedFuture(null) : read(Slot.STALE);
    }

    /** Fair, so that the lock never passes inside this process, and Redis always knows the holder's token. */
    ScopedLock writeLock() {
        return flights.lock(slot, LockMode.FAIR);
    }

    /** Completes when no load that began earlier is still running. */
    CompletableFuture<Void> awaitLoader(Duration maxWait) {
        return waiter.acquire(flights.lock(slot, LockMode.SHARED), maxWait).thenAccept(Lookup::release);
    }

    /** Waits for Redis's answer to one command. */
    <T extends @Nullable Object> CompletableFuture<T> reply(CompletableFuture<T> command) {
        return waiter.await(command, flights.store.timeoutNanos).exceptionallyCompose(failure -> {
            Throwable cause = Waits.unwrapped(failure);
            boolean callerGaveUp = cause instanceof LockInterruptedException || cause instanceof CancellationException;
            return CompletableFuture.failedFuture(callerGaveUp ? cause : flights.store.unavailable(slot.id(), cause));
        });
    }

    /** Nobody waits for this: whether a load counts is settled by its publication, not by its release. */
    static void release(Lease lease) {
        var unused = lease.closeAsync();
    }

    private CompletableFuture<@Nullable Found<V>> read(String kind) {
        return read(kind, false, stored -> policy.codec().decode(stored.bytes()));
    }

    private CompletableFuture<@Nullable Found<V>> read(
            String kind, boolean withTtl, Function<Reads.Stored, @Nullable Found<V>> decode) {
        return reply(flights.store.read(slot, kind, withTtl))
                .<@Nullable Found<V>>thenApplyAsync(decode, waiter.executor());
    }
}
