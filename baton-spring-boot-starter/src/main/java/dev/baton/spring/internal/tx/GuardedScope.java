package dev.baton.spring.internal.tx;

import dev.baton.spi.LockScope;
import dev.baton.spi.ScopeHooks;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The transaction rules around one scoped acquisition. */
final class GuardedScope implements ScopeHooks {

    private final OpenTransactions transactions;
    private final CommitGuard guard;
    private final boolean mayJoin;
    private final Duration minHold;
    private @Nullable Release release;

    GuardedScope(OpenTransactions transactions, CommitGuard guard, boolean mayJoin, Duration minHold) {
        this.transactions = transactions;
        this.guard = guard;
        this.mayJoin = mayJoin;
        this.minHold = minHold;
    }

    @Override
    public void beforeAcquire(String lockName) {
        if (!transactions.isRunning()) {
            return;
        }
        if (!mayJoin) {
            String transaction = TransactionSynchronizationManager.getCurrentTransactionName();
            throw new IllegalStateException("Lock '" + lockName + "' was asked for inside a running transaction"
                    + (transaction == null ? "" : " (" + transaction + ")")
                    + ", whose reads would be stale. Take the lock first: move @DistributedLock to the method that"
                    + " begins the transaction, or call this one outside it. If nothing is read before the lock, set"
                    + " joinTransaction = true. For @Transactional tests, set baton.transactions.join=true.");
        }
        if (!TransactionSynchronizationManager.isSynchronizationActive()) {
            throw new IllegalStateException(
                    "Lock '" + lockName + "' cannot join a transaction whose manager has synchronization switched off");
        }
    }

    @Override
    public void afterAcquire(LockScope scope) {
        release = new Release(minHold);
        if (transactions.isRunning()) {
            OpenTransaction joined = transactions.innermost();
            if (joined != null) {
                guard.fence(joined, false);
            }
        } else if (!TransactionSynchronizationManager.isActualTransactionActive()) {
            EntityManagers.refreshAll();
        }
    }

    @Override
    public void release(LockScope scope) {
        Release ending = release == null ? new Release(minHold) : release;
        if (!transactions.isRunning() || !TransactionSynchronizationManager.isSynchronizationActive()) {
            ending.close(scope);
            return;
        }
        boolean watched = transactions.innermost() != null;
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void beforeCommit(boolean readOnly) {
                if (!watched) {
                    guard.verify(scope.lease());
                }
            }

            @Override
            public void afterCompletion(int status) {
                ending.closeQuietly(scope);
            }
        });
    }
}
