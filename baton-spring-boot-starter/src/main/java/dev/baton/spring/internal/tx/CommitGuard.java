package dev.baton.spring.internal.tx;

import dev.baton.Lease;
import dev.baton.LockException;
import dev.baton.LockLostException;
import dev.baton.spi.LockListener;
import dev.baton.spi.LockScope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Watches transaction managers, so that a transaction on a thread with open {@link LockScope}s is fenced as it begins,
 * and commits only after a flush and a verification of every lease.
 *
 * <p>The check runs in a listener's {@code beforeCommit}, which Spring calls after every synchronization, so nothing
 * of the application's comes between it and the commit. Its veto is a {@code LockException}: Spring rolls back on any
 * runtime exception there, except a {@code TransactionException}.
 */
final class CommitGuard {

    private static final ThreadLocal<long[]> COMMITS = ThreadLocal.withInitial(() -> new long[1]);
    private static final ThreadLocal<long[]> SILENT_ROLLBACKS = ThreadLocal.withInitial(() -> new long[1]);

    private final @Nullable SqlFence fence;
    volatile @Nullable LockListener listener;

    @SuppressWarnings("ThreadLocalUsage") // One for each application, and empty between transactions.
    private final ThreadLocal<@Nullable OpenTransaction> innermost = new ThreadLocal<>();

    CommitGuard(@Nullable SqlFence fence) {
        this.fence = fence;
    }

    synchronized void watch(ConfigurableTransactionManager manager) {
        List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
        if (listeners.stream().noneMatch(each -> each instanceof Listener listener && listener.belongsTo(this))) {
            listeners.add(new Listener(manager));
            manager.setTransactionExecutionListeners(listeners);
        }
    }

    /** Counts the writing transactions that committed under a lock. */
    static long commitsOnThisThread() {
        return COMMITS.get()[0];
    }

    static long silentRollbacksOnThisThread() {
        return SILENT_ROLLBACKS.get()[0];
    }

    /** Tells whether this thread is in a transaction that has yet to commit or roll back. */
    boolean isTransactionRunning() {
        OpenTransaction open = innermost.get();
        if (open != null && open.ending) {
            return false;
        }
        boolean unsynchronized = open != null
                && open.execution instanceof DefaultTransactionStatus status
                && !status.isNewSynchronization();
        return unsynchronized
                || (TransactionSynchronizationManager.isActualTransactionActive()
                        && TransactionSynchronizationManager.isSynchronizationActive());
    }

    /** Tells whether the running transaction's manager is watched. */
    boolean isWatching() {
        return innermost.get() != null;
    }

    /** Fences the running transaction for a lock that has just joined it. */
    void joined() {
        OpenTransaction open = innermost.get();
        if (open != null) {
            fence(open, false);
        }
    }

    /** Takes the fence rows that the transaction lacks, and tells whether there were any. */
    private boolean fence(OpenTransaction open, boolean firstStatement) {
        if (fence == null || open.dataSource == null || open.execution.isReadOnly()) {
            return false;
        }
        SortedMap<String, Long> tokens = new TreeMap<>();
        LockScope.active().forEach(scope -> tokens.putAll(scope.exclusiveTokens()));
        tokens.keySet().removeIf(open::holdsFenceRow);
        if (tokens.isEmpty()) {
            return false;
        }
        try {
            fence.pass(open.dataSource, tokens, firstStatement);
        } catch (LockLostException refusal) {
            throw veto(refusal.lockName(), refusal);
        }
        open.fenced.addAll(tokens.keySet());
        // A row that was pruned refuses nobody. A lease that is good after the row is locked needs no refusing.
        verifyLeases();
        return true;
    }

    /** Vetoes the commit unless Redis confirms the lease. */
    void verify(Lease lease) {
        try {
            lease.verify();
        } catch (LockException reason) {
            throw veto(reason instanceof LockLostException lost ? lost.lockName() : lease.name(), reason);
        }
    }

    private LockException veto(String lockName, LockException reason) {
        LockListener current = listener;
        if (current != null) {
            current.commitVetoed(lockName, reason);
        }
        return reason;
    }

    private void verifyLeases() {
        Set<List<Object>> verified = new HashSet<>();
        for (LockScope scope : LockScope.active()) {
            // A scope that re-enters repeats an outer one's name and tokens, and needs no round trip of its own.
            if (verified.add(List.of(scope.lease().name(), scope.exclusiveTokens()))) {
                verify(scope.lease());
            }
        }
    }

    private final class Listener implements TransactionExecutionListener {

        private final ConfigurableTransactionManager manager;
        private final @Nullable DataSource dataSource;

        Listener(ConfigurableTransactionManager manager) {
            this.manager = manager;
            this.dataSource = Managers.dataSource(manager);
        }

        boolean belongsTo(CommitGuard guard) {
            return guard.equals(CommitGuard.this);
        }

        @Override
        public void beforeBegin(TransactionExecution execution) {
            if (fence != null && dataSource != null && execution.isNewTransaction() && isLocked()) {
                fence.prepare(dataSource);
            }
        }

        @Override
        public void afterBegin(TransactionExecution execution, @Nullable Throwable beginFailure) {
            if (beginFailure != null || !execution.isNewTransaction()) {
                return;
            }
            OpenTransaction open = new OpenTransaction(execution, dataSource, innermost.get());
            innermost.set(open);
            try {
                if (fence(open, true)) {
                    // The holder that the fence waited for may have committed since the lock was acquired.
                    OpenInView.refresh(Managers.resourceFactory(manager));
                }
            } catch (RuntimeException | Error refusal) {
                abort((DefaultTransactionStatus) execution, refusal);
                throw refusal;
            }
        }

        /**
         * Spring takes an exception from {@code afterBegin} to mean that nothing began: it only resumes the suspended
         * transaction. So roll back here, through a status that leaves the resuming to Spring.
         */
        private void abort(DefaultTransactionStatus begun, Throwable refusal) {
            try {
                Managers.rollBackWithoutResuming(manager, begun);
            } catch (RuntimeException e) {
                refusal.addSuppressed(e);
            } finally {
                end(begun);
            }
        }

        @Override
        public void beforeCommit(TransactionExecution execution) {
            OpenTransaction open = find(execution);
            if (open == null) {
                return;
            }
            try {
                if (isLocked() && !execution.isRollbackOnly()) {
                    if (!execution.isReadOnly() && Managers.defersWrites(manager)) {
                        ((TransactionStatus) execution).flush();
                    }
                    verifyLeases();
                    open.verified = !execution.isReadOnly();
                }
            } finally {
                open.ending = true;
            }
        }

        @Override
        public void beforeRollback(TransactionExecution execution) {
            OpenTransaction open = find(execution);
            if (open != null) {
                open.ending = true;
            }
        }

        @Override
        public void afterCommit(TransactionExecution execution, @Nullable Throwable commitFailure) {
            OpenTransaction open = find(execution);
            if (open != null && open.verified && commitFailure == null) {
                COMMITS.get()[0]++;
            }
            end(execution);
        }

        @Override
        public void afterRollback(TransactionExecution execution, @Nullable Throwable rollbackFailure) {
            if (execution instanceof DefaultTransactionStatus status
                    && status.isNewTransaction()
                    && status.isLocalRollbackOnly()) {
                SILENT_ROLLBACKS.get()[0]++;
            }
            end(execution);
        }

        private void end(TransactionExecution execution) {
            OpenTransaction open = find(execution);
            if (open != null) {
                innermost.set(open.outer);
            }
        }

        /** Returns nothing for a savepoint, of which listeners hear as well. */
        private @Nullable OpenTransaction find(TransactionExecution execution) {
            OpenTransaction open = innermost.get();
            while (open != null && !open.execution.equals(execution)) {
                open = open.outer;
            }
            return open;
        }

        private boolean isLocked() {
            return !LockScope.active().isEmpty();
        }
    }
}
