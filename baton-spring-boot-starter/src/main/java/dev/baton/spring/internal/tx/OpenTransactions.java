package dev.baton.spring.internal.tx;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Each thread's transactions on one application's guarded managers, and counts of how they ended. */
final class OpenTransactions {

    private static final ThreadLocal<Endings> ENDINGS = ThreadLocal.withInitial(Endings::new);

    @SuppressWarnings("ThreadLocalUsage") // One for each application, and empty between transactions.
    private final ThreadLocal<@Nullable OpenTransaction> innermost = new ThreadLocal<>();

    /** Running totals, which a caller compares before and after a body. */
    static final class Endings {

        /** The writing transactions that committed under a lock. */
        long guardedCommits;

        /** The transactions that {@code setRollbackOnly} rolled back, of which no exception tells. */
        long silentRollbacks;
    }

    static Endings endingsOnThisThread() {
        return ENDINGS.get();
    }

    @Nullable
    OpenTransaction innermost() {
        OpenTransaction open = innermost.get();
        // Listeners hear of no end if a synchronization's beforeCommit throws a TransactionException.
        while (open != null && open.execution.isCompleted()) {
            open = open.outer;
            innermost.set(open);
        }
        return open;
    }

    void begin(OpenTransaction open) {
        innermost.set(open);
    }

    void end(OpenTransaction open) {
        innermost.set(open.outer);
    }

    /** Returns nothing for a savepoint, of which listeners hear as well. */
    @Nullable
    OpenTransaction find(TransactionExecution execution) {
        OpenTransaction open = innermost();
        while (open != null && !open.execution.equals(execution)) {
            open = open.outer;
        }
        return open;
    }

    /** Tells whether this thread is in a transaction, on any manager, that has yet to commit or roll back. */
    boolean isRunning() {
        OpenTransaction open = innermost();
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
}
