package dev.baton.spring.internal.tx;

import dev.baton.spi.LockScope;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionStatus;

/**
 * Follows one manager's transactions, so that one under a lock is fenced as it begins, and commits only after a flush
 * and a verification.
 *
 * <p>Spring calls a listener's {@code beforeCommit} after every synchronization's, so their writes are covered. The veto
 * is a {@code LockException}: Spring rolls back on any runtime exception there, except a {@code TransactionException}.
 */
record ManagerListener(
        ConfigurableTransactionManager manager,
        @Nullable DataSource dataSource,
        OpenTransactions transactions,
        CommitGuard guard)
        implements TransactionExecutionListener {

    @Override
    public void beforeBegin(TransactionExecution execution) {
        if (execution.isNewTransaction() && isLocked()) {
            guard.prepare(dataSource);
        }
    }

    @Override
    public void afterBegin(TransactionExecution execution, @Nullable Throwable beginFailure) {
        if (beginFailure != null || !execution.isNewTransaction()) {
            return;
        }
        OpenTransaction open = new OpenTransaction(manager, execution, dataSource, transactions.innermost());
        transactions.begin(open);
        try {
            if (guard.fence(open, true)) {
                // The holder that the fence waited for may have committed since the lock was acquired.
                EntityManagers.refresh(Managers.resourceFactory(manager));
            }
        } catch (RuntimeException | Error refusal) {
            abort(open, refusal);
            throw refusal;
        }
    }

    /**
     * Spring takes an exception from {@code afterBegin} to mean that nothing began: it only resumes the suspended
     * transaction. So roll back here, through a status that leaves the resuming to Spring.
     */
    private void abort(OpenTransaction begun, Throwable refusal) {
        try {
            Managers.rollBackWithoutResuming(manager, (DefaultTransactionStatus) begun.execution);
        } catch (RuntimeException e) {
            refusal.addSuppressed(e);
        } finally {
            transactions.end(begun);
        }
    }

    @Override
    public void beforeCommit(TransactionExecution execution) {
        OpenTransaction open = transactions.find(execution);
        if (open == null) {
            return;
        }
        try {
            if (isLocked() && !execution.isRollbackOnly()) {
                if (!execution.isReadOnly() && Managers.flushesAtCommit(manager)) {
                    ((TransactionStatus) execution).flush();
                }
                guard.verifyLeases();
                open.verified = !execution.isReadOnly();
            }
        } finally {
            open.ending = true;
        }
    }

    @Override
    public void beforeRollback(TransactionExecution execution) {
        OpenTransaction open = transactions.find(execution);
        if (open != null) {
            open.ending = true;
        }
    }

    @Override
    public void afterCommit(TransactionExecution execution, @Nullable Throwable commitFailure) {
        OpenTransaction open = transactions.find(execution);
        if (open != null) {
            transactions.end(open);
            if (open.verified && commitFailure == null) {
                OpenTransactions.endingsOnThisThread().guardedCommits++;
            }
        }
    }

    @Override
    public void afterRollback(TransactionExecution execution, @Nullable Throwable rollbackFailure) {
        OpenTransaction open = transactions.find(execution);
        if (open != null) {
            transactions.end(open);
            if (execution instanceof DefaultTransactionStatus status && status.isLocalRollbackOnly()) {
                OpenTransactions.endingsOnThisThread().silentRollbacks++;
            }
        }
    }

    private static boolean isLocked() {
        return !LockScope.active().isEmpty();
    }
}
