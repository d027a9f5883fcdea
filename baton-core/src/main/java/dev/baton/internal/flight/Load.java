package dev.baton.internal.flight;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.Lease;
import dev.baton.LockInterruptedException;
import dev.baton.LockLostException;
import dev.baton.internal.Waits;
import dev.baton.internal.flight.Flight.Landing;
import dev.baton.spi.LockScope;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a loader under the key's lock, from its marker in Redis to the publication of its result. */
@SuppressWarnings("FutureReturnValueIgnored") // Each nested future is flattened at once.
final class Load<V extends @Nullable Object> {

    private static final System.Logger LOG = System.getLogger("dev.baton.SharedValues");
    private static final int MAX_CAUSES = 20;

    private final Lookup<V> lookup;
    private final Loader<V> loader;
    private final Flights flights;
    private final Slot slot;
    private final Flight flight;
    private final Lease lease;
    private final String stamp;
    private final long beganAt = System.nanoTime();
    private volatile boolean rolledBack;

    Load(Lookup<V> lookup, Loader<V> loader, Flight flight, Lease lease, String stamp) {
        this.lookup = lookup;
        this.loader = loader;
        this.flights = loader.flights();
        this.slot = lookup.slot();
        this.flight = flight;
        this.lease = lease;
        this.stamp = stamp;
    }

    CompletableFuture<V> run() {
        flight.heldBy(flights.describeCaller(), Duration.ZERO);
        long period = flights.store.markerMillis / 6;
        Future<?> keeping = flights.threads
                .timer()
                .scheduleWithFixedDelay(() -> flights.store.keep(slot, stamp), period, period, MILLISECONDS);
        lease.onLost(() -> {
            keeping.cancel(false);
            flight.land(Landing.EMPTY); // The loader may be stuck, and is no longer the one to wait for.
        });
        return CompletableFuture.supplyAsync(this::invoke, lookup.waiter().executor())
                .thenCompose(Function.identity())
                .whenComplete((value, failure) -> keeping.cancel(false))
                .thenApplyAsync(
                        value -> new Result<>(value, lookup.policy().entry(slot, value)),
                        lookup.waiter().executor())
                .handle((result, failure) -> failure == null ? publish(result) : fail(failure))
                .thenCompose(Function.identity());
    }

    private record Result<V extends @Nullable Object>(V value, Store.Entry entry) {}

    /** With the lease bound, the loader's transactions commit only while it stands. */
    private CompletableFuture<V> invoke() {
        try (LockScope scope = lookup.writeLock().bind(lease)) {
            BooleanSupplier stands = flights.hooks().beforeLoad(scope);
            CompletableFuture<V> value = loader.run();
            rolledBack = !stands.getAsBoolean();
            return value;
        }
    }

    private CompletableFuture<V> publish(Result<V> result) {
        if (rolledBack) {
            abandon(Landing.EMPTY);
            return completedFuture(result.value);
        }
        long sentAt = System.nanoTime();
        return lookup.waiter()
                .finish(flights.store.publish(slot, stamp, lease.token(), result.entry), flights.store.timeoutNanos)
                .exceptionally(failure -> {
                    String problem =
                            flights.store.unavailable(slot.id(), failure).getMessage();
                    LOG.log(WARNING, () -> problem + ". Its load is returned without being published.");
                    return Store.Verdict.VOIDED;
                })
                .thenCompose(verdict -> {
                    if (verdict == Store.Verdict.LOST) {
                        return preferSuccessor(completedFuture(result.value));
                    }
                    Lookup.release(lease);
                    long cutoff = verdict == Store.Verdict.PUBLISHED ? sentAt : beganAt;
                    flight.land(new Landing(result.entry.stored(), cutoff, null));
                    return completedFuture(result.value);
                });
    }

    private CompletableFuture<V> fail(Throwable wrapped) {
        Throwable failure = Waits.unwrapped(wrapped);
        if (hasCause(
                failure,
                cause -> cause instanceof LockLostException lost
                        && lost.lockName().equals(slot.lockName()))) {
            flights.store.abandon(slot, stamp);
            return preferSuccessor(failedFuture(wrapped));
        }
        // That one caller was told to stop is no reason to fail the others.
        boolean stopped = Thread.currentThread().isInterrupted()
                || hasCause(
                        failure,
                        cause -> cause instanceof InterruptedException
                                || cause instanceof LockInterruptedException
                                || cause instanceof CancellationException);
        abandon(stopped ? Landing.EMPTY : new Landing(null, 0, failure));
        return failedFuture(wrapped);
    }

    private void abandon(Landing landing) {
        flights.store.abandon(slot, stamp);
        Lookup.release(lease);
        flight.land(landing);
    }

    /** After a lost lease, returns what everyone else gets, if someone has loaded the value or is loading it. */
    private CompletableFuture<V> preferSuccessor(CompletableFuture<V> own) {
        Lookup.release(lease);
        flight.land(Landing.EMPTY);
        return lookup.fresh()
                .thenCompose(found -> found != null
                        ? completedFuture(found)
                        : lookup.awaitLoader(lookup.policy().maxWait()).thenCompose(ended -> lookup.fresh()))
                .handle((found, failure) -> found != null ? completedFuture(found.value()) : own)
                .thenCompose(Function.identity());
    }

    private static boolean hasCause(Throwable failure, Predicate<Throwable> test) {
        return Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
                .limit(MAX_CAUSES)
                .anyMatch(test);
    }
}
