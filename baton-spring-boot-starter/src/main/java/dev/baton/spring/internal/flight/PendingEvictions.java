package dev.baton.spring.internal.flight;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The evictions of one transaction. They run first after its commit, before any listener reads or a lock is freed. */
final class PendingEvictions implements TransactionSynchronization {

    private record Target(String name, @Nullable String key) {}

    private final Map<Target, Supplier<CompletableFuture<Void>>> evictions = new LinkedHashMap<>();

    static @Nullable PendingEvictions find() {
        for (TransactionSynchronization each : TransactionSynchronizationManager.getSynchronizations()) {
            if (each instanceof PendingEvictions pending) {
                return pending;
            }
        }
        return null;
    }

    static PendingEvictions ofTransaction() {
        PendingEvictions pending = find();
        if (pending == null) {
            pending = new PendingEvictions();
            TransactionSynchronizationManager.registerSynchronization(pending);
        }
        return pending;
    }

    void add(String name, @Nullable String key, Supplier<CompletableFuture<Void>> eviction) {
        evictions.put(new Target(name, key), eviction);
    }

    boolean covers(String name, String key) {
        return evictions.containsKey(new Target(name, key)) || evictions.containsKey(new Target(name, null));
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void afterCommit() {
        List<CompletableFuture<Void>> started =
                evictions.values().stream().map(Supplier::get).toList();
        evictions.clear();
        Evicting.quietly(started).join();
    }

    /** Covers a commit whose outcome is unknown, and evictions that other callbacks added after the commit. */
    @Override
    public void afterCompletion(int status) {
        if (status != STATUS_ROLLED_BACK) {
            afterCommit();
        }
    }
}
