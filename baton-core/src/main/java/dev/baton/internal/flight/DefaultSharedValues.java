package dev.baton.internal.flight;

import static java.lang.System.Logger.Level.INFO;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.NamedLock;
import dev.baton.spi.CacheValues;
import dev.baton.spi.LockListener.Served;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The entry points for one name: the local copy first, then the rule for transactions, then a {@link Call}. */
final class DefaultSharedValues<V extends @Nullable Object> implements CacheValues<V> {

    private static final System.Logger LOG = System.getLogger("dev.baton.SharedValues");

    private final Flights flights;
    private final Policy<V> policy;
    private final AtomicBoolean toldOfPrivateLoad = new AtomicBoolean();

    DefaultSharedValues(Flights flights, Policy<V> policy) {
        this.flights = flights;
        this.policy = policy;
    }

    @Override
    public <E extends Throwable> V get(String key, NamedLock.Body<V, E> loader) throws E {
        Found<V> local = localHit(key);
        if (local != null) {
            flights.served(policy, Served.HIT);
            return local.value();
        }
        Lookup<V> lookup = blocking(key);
        Loader<V> own = new Loader<>(flights, lookup.slot(), () -> completedFuture(loader.run()));
        own.refuseRecursion();
        return Waiter.<V, E>result(
                flights.hooks().inTransaction() ? getUnshared(lookup, own) : new Call<>(lookup, own).run());
    }

    @Override
    public CompletableFuture<V> getAsync(String key, Supplier<? extends CompletionStage<? extends V>> loader) {
        Found<V> local = localHit(key);
        if (local != null) {
            flights.served(policy, Served.HIT);
            return completedFuture(local.value());
        }
        Loader<V> own = new Loader<>(flights, Slot.of(policy.prefix(), key), loader::get);
        own.refuseRecursion();
        return flights.hooks().inTransaction()
                ? getUnshared(blocking(key), own)
                : async(key, lookup -> new Call<>(lookup, own).run());
    }

    @Override
    public Optional<V> peek(String key) {
        return await(find(blocking(key)).thenApply(this::optional));
    }

    @Override
    public CompletableFuture<Optional<V>> peekAsync(String key) {
        return async(key, lookup -> find(lookup).thenApply(this::optional));
    }

    @Override
    public V peekOr(String key, V absent) {
        return await(find(blocking(key)).thenApply(found -> found == null ? absent : found.value()));
    }

    @Override
    public CompletableFuture<V> peekOrAsync(String key, V absent) {
        return async(key, lookup -> find(lookup).thenApply(found -> found == null ? absent : found.value()));
    }

    @Override
    public void put(String key, V value) {
        Slot slot = Slot.of(policy.prefix(), key);
        if (flights.hooks().inTransaction()) {
            evict(key);
            return;
        }
        Store.Entry entry = Store.Entry.NONE;
        try {
            entry = policy.entry(slot, value);
        } finally {
            // A value that is refused still makes the old one out of date.
            await(flights.evictions.replace(policy.prefix(), slot, entry));
        }
    }

    @Override
    public void evict(String key) {
        await(flights.evict(policy.name(), Slot.of(policy.prefix(), key), key));
    }

    @Override
    public CompletableFuture<Void> evictAsync(String key) {
        return async(key, lookup -> flights.evict(policy.name(), lookup.slot(), key));
    }

    @Override
    public void evictAll() {
        await(flights.evict(policy.name(), null, null));
    }

    @Override
    public String toString() {
        return "Shared values " + policy.name();
    }

    private @Nullable Found<V> localHit(@Nullable String key) {
        LocalCopy<V> copy = policy.copy();
        if (copy == null || key == null) {
            return null;
        }
        Found<V> found = copy.find(key);
        return found == null || flights.hooks().awaitsEviction(policy.name(), key) ? null : found;
    }

    /**
     * A transaction may see data that others must not, or that is older than an eviction. Nor may it wait for another
     * load, which could need the very connection or rows that it holds.
     */
    private CompletableFuture<V> getUnshared(Lookup<V> lookup, Loader<V> loader) {
        return find(lookup).thenCompose(found -> {
            flights.served(policy, found != null ? Served.HIT : Served.LOAD);
            if (found != null) {
                return completedFuture(found.value());
            }
            if (toldOfPrivateLoad.compareAndSet(false, true)) {
                LOG.log(
                        INFO,
                        () -> "'" + policy.name() + "' was loaded inside a running transaction. Such a load"
                                + " is neither shared nor stored; ask before the transaction begins.");
            }
            return loader.run();
        });
    }

    private CompletableFuture<@Nullable Found<V>> find(Lookup<V> lookup) {
        Found<V> local = localHit(lookup.key());
        return local != null || flights.hooks().awaitsEviction(policy.name(), lookup.key())
                ? completedFuture(local)
                : lookup.fresh();
    }

    private Optional<V> optional(@Nullable Found<V> found) {
        return found == null ? Optional.empty() : Optional.ofNullable(found.value());
    }

    private Lookup<V> blocking(String key) {
        Slot slot = Slot.of(policy.prefix(), key);
        return new Lookup<>(flights, policy, key, slot, new Waiter.Blocking(slot.lockName()));
    }

    private <T extends @Nullable Object> CompletableFuture<T> async(
            String key, Function<Lookup<V>, CompletableFuture<T>> chain) {
        Waiter.Async waiter = new Waiter.Async(flights.threads);
        return waiter.deliver(chain.apply(new Lookup<>(flights, policy, key, Slot.of(policy.prefix(), key), waiter)));
    }

    private static <T extends @Nullable Object> T await(CompletableFuture<T> bounded) {
        return Waiter.<T, RuntimeException>result(bounded);
    }
}
