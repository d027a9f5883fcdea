package dev.baton.internal.flight;

import dev.baton.SharedValuesBuilder;
import dev.baton.internal.Settings;
import dev.baton.internal.lease.DefaultLock;
import dev.baton.internal.lease.LeaseRuntime;
import dev.baton.internal.lease.Threads;
import dev.baton.internal.lease.Watched;
import dev.baton.internal.redis.RedisLink;
import dev.baton.spi.FlightHooks;
import dev.baton.spi.FlightHost;
import dev.baton.spi.LockListener;
import dev.baton.spi.LockMode;
import dev.baton.spi.ScopedLock;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What all shared values of one Baton have in common, and the entry to this package. */
public final class Flights implements FlightHost {

    /** A caller's place on a flight. */
    record Boarding(Flight flight, boolean leads) {}

    final Store store;
    final LocalCopies copies;
    final Evictions evictions;
    final Threads threads;

    private final LeaseRuntime locks;
    private final String process;
    private final Map<String, Flight> underWay = new ConcurrentHashMap<>();
    private volatile FlightHooks hooks = FlightHooks.NONE;
    private volatile @Nullable LockListener listener;

    /** Takes locks that the native engine keeps on this link, since a script checks them as it publishes. */
    public Flights(RedisLink link, LeaseRuntime locks, Settings settings, Threads threads, String process) {
        this.store = new Store(link, settings.lease(), settings.commandTimeout());
        this.copies = new LocalCopies(link);
        this.evictions = new Evictions(store, copies, threads.timer());
        this.threads = threads;
        this.locks = locks;
        this.process = process;
    }

    /** Returns a user's lock name, unless it could be that of a load. */
    public static String unreserved(String lockName) {
        if (lockName.startsWith(Slot.LOCK_PREFIX)) {
            throw new IllegalArgumentException(
                    "Lock names that start with " + Slot.LOCK_PREFIX + " belong to single flight: '" + lockName + "'");
        }
        return lockName;
    }

    public <V extends @Nullable Object> SharedValuesBuilder<V> builder(String name, Type type) {
        return new PolicyBuilder<>(this, name, type);
    }

    @Override
    public void useFlightHooks(FlightHooks hooks) {
        this.hooks = hooks;
    }

    @Override
    public CompletableFuture<Void> evict(String name, @Nullable String key) {
        return evict(name, key == null ? null : Slot.of(Slot.prefixOf(name), key), key);
    }

    /** Lets loads end and publish, and then closes the rest of Baton. */
    public void closeWith(LeaseRuntime users) {
        locks.close();
        users.close();
        store.close();
        evictions.close();
    }

    CompletableFuture<Void> evict(String name, @Nullable Slot slot, @Nullable String key) {
        String prefix = Slot.prefixOf(name);
        return hooks.deferEviction(name, key, () -> evictions.evict(prefix, slot))
                ? CompletableFuture.completedFuture(null)
                : evictions.evict(prefix, slot);
    }

    public void listen(LockListener listener) {
        this.listener = listener;
    }

    void served(Policy<?> policy, LockListener.Served how) {
        LockListener current = listener;
        if (current != null) {
            Watched.guarded(() -> current.served(policy.name(), how));
        }
    }

    FlightHooks hooks() {
        return hooks;
    }

    /** Joins the flight for this key and type, or starts it. */
    Boarding board(Slot slot, Policy<?> policy) {
        String route = policy.codec().shape + slot.id();
        Flight own = new Flight(describeCaller(), landed -> underWay.remove(route, landed));
        Flight other = underWay.putIfAbsent(route, own);
        return other == null ? new Boarding(own, true) : new Boarding(other, false);
    }

    ScopedLock lock(Slot slot, LockMode mode) {
        return new DefaultLock(locks, List.of(slot.lockName()), mode, 0, null);
    }

    String describeCaller() {
        return process + " " + Thread.currentThread().getName();
    }
}
