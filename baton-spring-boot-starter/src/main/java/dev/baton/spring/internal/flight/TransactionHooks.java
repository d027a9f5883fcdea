package dev.baton.spring.internal.flight;

import dev.baton.spi.FlightHooks;
import dev.baton.spi.LockScope;
import dev.baton.spring.internal.tx.TransactionRules;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The transaction rules of single flight, for the annotations, the cache manager and the programmatic API alike. */
public record TransactionHooks(TransactionRules rules) implements FlightHooks {

    /** Is also true in a transaction's completion callbacks, which still use its connection and entities. */
    @Override
    public boolean inTransaction() {
        return TransactionSynchronizationManager.isActualTransactionActive() || rules.isTransactionRunning();
    }

    @Override
    public BooleanSupplier beforeLoad(LockScope scope) {
        rules.hooks(false, Duration.ZERO).afterAcquire(scope); // Brings open-in-view's entities up to date.
        long rollbacks = TransactionRules.silentRollbacksOnThisThread();
        return () -> TransactionRules.silentRollbacksOnThisThread() == rollbacks;
    }

    @Override
    public boolean deferEviction(String name, @Nullable String key, Supplier<CompletableFuture<Void>> eviction) {
        if (isSynchronized()) {
            PendingEvictions.ofTransaction().add(name, key, eviction);
            return true;
        } else if (rules.isTransactionRunning()) {
            throw new IllegalStateException("The eviction of '" + name
                    + "' cannot wait for a transaction whose manager has synchronization switched off");
        }
        return false;
    }

    @Override
    public boolean awaitsEviction(String name, String key) {
        PendingEvictions pending = isSynchronized() ? PendingEvictions.find() : null;
        return pending != null && pending.covers(name, key);
    }

    private static boolean isSynchronized() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive();
    }
}
