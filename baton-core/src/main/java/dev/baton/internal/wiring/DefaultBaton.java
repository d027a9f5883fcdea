package dev.baton.internal.wiring;

import dev.baton.Baton;
import dev.baton.LockInspector;
import dev.baton.NamedLock;
import dev.baton.SharedValuesBuilder;
import dev.baton.ValueType;
import dev.baton.internal.LockNames;
import dev.baton.internal.flight.Flights;
import dev.baton.internal.lease.DefaultLock;
import dev.baton.internal.lease.LeaseRuntime;
import dev.baton.spi.FlightHooks;
import dev.baton.spi.FlightHost;
import dev.baton.spi.LockListener;
import dev.baton.spi.LockMode;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

final class DefaultBaton implements Baton, FlightHost, LockListener.Host {

    private final LeaseRuntime runtime;

    // Both are null where there is no native engine.
    private final @Nullable Flights flights;
    private final @Nullable LockInspector inspector;

    DefaultBaton(LeaseRuntime runtime, @Nullable Flights flights, @Nullable LockInspector inspector) {
        this.runtime = runtime;
        this.flights = flights;
        this.inspector = inspector;
    }

    @Override
    public NamedLock lock(String name) {
        return single(name, LockMode.EXCLUSIVE, 0);
    }

    @Override
    public NamedLock fairLock(String name) {
        return single(name, LockMode.FAIR, 0);
    }

    @Override
    public NamedLock readLock(String name) {
        return single(name, LockMode.SHARED, 0);
    }

    @Override
    public NamedLock lockAll(Collection<String> names) {
        List<String> sorted = LockNames.sortedDistinct(names);
        sorted.forEach(Flights::unreserved);
        return new DefaultLock(runtime, sorted, LockMode.EXCLUSIVE, 0, null);
    }

    @Override
    public NamedLock semaphore(String name, int permits) {
        if (permits < 1) {
            throw new IllegalArgumentException("Semaphore '" + name + "' needs at least 1 permit but has " + permits);
        }
        return single(name, LockMode.COUNTED, permits);
    }

    @Override
    public <V extends @Nullable Object> SharedValuesBuilder<V> singleFlight(String name, ValueType<V> type) {
        return flights().builder(name, type.type());
    }

    @Override
    public void useFlightHooks(FlightHooks hooks) {
        if (flights != null) {
            flights.useFlightHooks(hooks);
        }
    }

    @Override
    public CompletableFuture<Void> evict(String name, @Nullable String key) {
        return flights().evict(name, key);
    }

    @Override
    public LockInspector inspector() {
        if (inspector == null) {
            throw new UnsupportedOperationException("The Redisson engine, like any that replaces the native one, keeps"
                    + " no holders or queues for Baton to inspect. Use the native engine or the bridge.");
        }
        return inspector;
    }

    @Override
    public void listen(LockListener listener) {
        runtime.listen(listener);
        if (flights != null) {
            flights.listen(listener);
        }
    }

    @Override
    public void close() {
        if (flights == null) {
            runtime.close();
        } else {
            flights.closeWith(runtime);
        }
    }

    private Flights flights() {
        if (flights == null) {
            throw new IllegalStateException("Single flight needs Baton's native engine, and another one is selected."
                    + " Use the native engine, or one that wraps it, such as the Redisson bridge.");
        }
        return flights;
    }

    private NamedLock single(String name, LockMode mode, int permits) {
        return new DefaultLock(runtime, List.of(Flights.unreserved(LockNames.checked(name))), mode, permits, null);
    }
}
