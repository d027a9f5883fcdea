package dev.baton.internal.flight;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.baton.Lease;
import dev.baton.LockBusyException;
import dev.baton.LockLostException;
import dev.baton.LockUnavailableException;
import dev.baton.internal.Waits;
import dev.baton.internal.flight.Flight.Landing;
import dev.baton.spi.LockListener.Served;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One caller's way to a value.
 *
 * <pre>
 * read -- miss --+-- a flight is under way here: join it
 *                +-- lead: try the lock --+-- free: {@link Load}, unless a value has come since
 *                                         +-- busy: take the read lock, which all waiting processes get
 *                                             together at the loader's release; read; else queue for the lock
 * </pre>
 *
 * A leader waits only as long as its own caller does. If it leaves with nothing to share, its joiners start over.
 */
final class Call<V extends @Nullable Object> {

    /** A shorter wait could end before Redis has said who holds the lock, and would blame Redis. */
    private static final long LEAST_LOCK_WAIT = Duration.ofMillis(100).toNanos();

    private final Lookup<V> lookup;
    private final Loader<V> loader;
    private final Flights flights;
    private final Slot slot;
    private final Waiter waiter;
    private final long arrivedAt = System.nanoTime();

    Call(Lookup<V> lookup, Loader<V> loader) {
        this.lookup = lookup;
        this.loader = loader;
        this.flights = loader.flights();
        this.slot = lookup.slot();
        this.waiter = lookup.waiter();
    }

    CompletableFuture<V> run() {
        return lookup.fresh().thenCompose(found -> found != null ? hit(found) : miss());
    }

    private CompletableFuture<V> hit(Found<V> found) {
        flights.served(lookup.policy(), Served.HIT);
        return completedFuture(found.value());
    }

    private CompletableFuture<V> joined(Found<V> found) {
        flights.served(lookup.policy(), Served.JOIN);
        return completedFuture(found.value());
    }

    private CompletableFuture<V> miss() {
        return lookup.stale().thenCompose(stale -> {
            Flights.Boarding boarding = flights.board(slot, lookup.policy());
            if (boarding.leads()) {
                return lead(boarding.flight(), stale);
            }
            return stale != null ? hit(stale) : join(boarding.flight());
        });
    }

    private CompletableFuture<V> join(Flight flight) {
        CompletableFuture<Landing> joiner = flight.join();
        return waiter.await(joiner, nanosLeft())
                .whenComplete((landing, failure) -> flight.leave(joiner))
                .exceptionallyCompose(failure -> failedFuture(
                        Waits.unwrapped(failure) instanceof TimeoutException ? flight.busy(slot) : failure))
                .thenComposeAsync(this::share, waiter.executor());
    }

    private CompletableFuture<V> share(Landing landing) {
        if (landing.failure() != null) {
            return failedFuture(new CompletionException(landing.failure()));
        }
        // Each joiner decodes an object of its own.
        Found<V> found =
                arrivedAt - landing.cutoff() < 0 ? lookup.policy().codec().decode(landing.stored()) : null;
        return found != null ? joined(found) : run();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The nested future is flattened at once.
    private CompletableFuture<V> lead(Flight flight, @Nullable Found<V> stale) {
        return waiter.acquire(lookup.writeLock(), Duration.ZERO)
                .handle((lease, failure) -> {
                    if (failure == null) {
                        return withLock(flight, lease);
                    } else if (Waits.unwrapped(failure) instanceof LockBusyException busy) {
                        flight.heldBy(busy.holder(), busy.heldFor());
                        return stale != null ? hit(stale) : follow(flight);
                    } else if (Waits.unwrapped(failure) instanceof LockUnavailableException && nanosLeft() > 0) {
                        // A single attempt fails at any hiccup, such as a failover. Waiting rides that out.
                        return follow(flight);
                    }
                    return CompletableFuture.<V>failedFuture(failure);
                })
                .thenCompose(Function.identity())
                .whenComplete((value, failure) -> flight.land(
                        failure != null && Waits.unwrapped(failure) instanceof LockUnavailableException down
                                ? new Landing(null, 0, down)
                                : Landing.EMPTY));
    }

    private CompletableFuture<V> follow(Flight flight) {
        if (nanosLeft() <= 0) {
            return failedFuture(flight.busy(slot));
        }
        return lookup.awaitLoader(lockWait())
                .thenCompose(ended -> readOr(
                        flight,
                        () -> waiter.acquire(lookup.writeLock(), lockWait())
                                .thenCompose(lease -> withLock(flight, lease))));
    }

    private CompletableFuture<V> withLock(Flight flight, Lease lease) {
        return load(flight, lease, lookup.policy().codec().shape)
                .whenComplete((value, failure) -> Lookup.release(lease));
    }

    private CompletableFuture<V> load(Flight flight, Lease lease, String unlessStored) {
        return lookup.reply(flights.store.begin(slot, lease.token(), unlessStored))
                .thenCompose(start -> {
                    if (start.stamp() != null) {
                        flights.served(lookup.policy(), Served.LOAD);
                        return new Load<>(lookup, loader, flight, lease, start.stamp()).run();
                    } else if (start.needless()) {
                        // That value may be gone again, or damaged.
                        return readOr(flight, () -> load(flight, lease, ""));
                    }
                    Lookup.release(lease);
                    flight.land(Landing.EMPTY);
                    return nanosLeft() > 0
                            ? run()
                            : failedFuture(
                                    new LockLostException(slot.lockName(), "it ended before the load could begin"));
                });
    }

    /** Reads on behalf of the whole flight. */
    private CompletableFuture<V> readOr(Flight flight, Supplier<CompletableFuture<V>> otherwise) {
        long readAt = System.nanoTime();
        return lookup.fresh().thenCompose(found -> {
            if (found == null) {
                return otherwise.get();
            }
            flight.land(new Landing(found.stored(), readAt, null));
            return joined(found);
        });
    }

    private long nanosLeft() {
        return arrivedAt + lookup.policy().maxWait().toNanos() - System.nanoTime();
    }

    private Duration lockWait() {
        return Duration.ofNanos(Math.max(nanosLeft(), LEAST_LOCK_WAIT));
    }
}
