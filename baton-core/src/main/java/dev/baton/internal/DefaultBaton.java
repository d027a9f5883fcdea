package dev.baton.internal;

import dev.baton.Baton;
import dev.baton.NamedLock;
import dev.baton.internal.lease.DefaultLock;
import dev.baton.internal.lease.LeaseRuntime;
import dev.baton.internal.lease.LockNames;
import dev.baton.spi.LockMode;
import java.util.Collection;
import java.util.List;

final class DefaultBaton implements Baton {

    private final LeaseRuntime runtime;

    DefaultBaton(LeaseRuntime runtime) {
        this.runtime = runtime;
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
        return new DefaultLock(runtime, LockNames.sortedDistinct(names), LockMode.EXCLUSIVE, 0, null);
    }

    @Override
    public NamedLock semaphore(String name, int permits) {
        if (permits < 1) {
            throw new IllegalArgumentException("Semaphore '" + name + "' needs at least 1 permit but has " + permits);
        }
        return single(name, LockMode.COUNTED, permits);
    }

    @Override
    public void close() {
        runtime.close();
    }

    private NamedLock single(String name, LockMode mode, int permits) {
        return new DefaultLock(runtime, List.of(LockNames.checked(name)), mode, permits, null);
    }
}
