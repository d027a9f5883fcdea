package dev.baton.spring.internal.tx;

import dev.baton.NamedLock;
import dev.baton.spi.LockListener;
import dev.baton.spi.ScopeHooks;
import dev.baton.spi.ScopedLock;
import dev.baton.spring.TransactionGuard;
import dev.baton.spring.internal.method.AnnotatedMethod;
import dev.baton.spring.internal.method.ReturnStyle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;

/** The entry to this package: everything that an annotation or the programmatic API needs of transactions. */
public final class TransactionRules implements TransactionGuard, AutoCloseable {

    private final boolean alwaysJoins;
    private final @Nullable SqlFence fence;
    private final OpenTransactions transactions = new OpenTransactions();
    private final CommitGuard guard;
    private final DeclaredTransactions declared;

    public TransactionRules(boolean alwaysJoins, @Nullable SqlFence fence) {
        this.alwaysJoins = alwaysJoins;
        this.fence = fence;
        this.guard = new CommitGuard(fence);
        this.declared = new DeclaredTransactions(fence != null);
    }

    @Override
    public synchronized <M extends ConfigurableTransactionManager> M guard(M manager) {
        ConfigurableTransactionManager target = (ConfigurableTransactionManager) Managers.unwrap(manager);
        List<TransactionExecutionListener> listeners = new ArrayList<>(target.getTransactionExecutionListeners());
        if (listeners.stream()
                .noneMatch(each ->
                        each instanceof ManagerListener own && own.guard().equals(guard))) {
            listeners.add(new ManagerListener(target, Managers.dataSource(target), transactions, guard));
            target.setTransactionExecutionListeners(
                    listeners); // Adding to the list in use would race with its readers.
        }
        return manager;
    }

    @Override
    public <T extends @Nullable Object, E extends Throwable> T callJoining(
            NamedLock lock, Duration maxWait, NamedLock.Body<T, E> body) throws E {
        return ((ScopedLock) lock).call(maxWait, hooks(true, Duration.ZERO), body);
    }

    /** Sets who hears of vetoed commits. */
    public void listen(LockListener listener) {
        guard.listener = listener;
    }

    /** Returns the hooks for one scoped acquisition. */
    public ScopeHooks hooks(boolean joins, Duration minHold) {
        return new GuardedScope(transactions, guard, joins || alwaysJoins, minHold);
    }

    /** Tells whether this thread is in a transaction that has yet to commit or roll back. */
    public boolean isTransactionRunning() {
        return transactions.isRunning();
    }

    /** Counts the transactions that {@code setRollbackOnly} rolled back, of which no exception tells. */
    public static long silentRollbacksOnThisThread() {
        return OpenTransactions.endingsOnThisThread().silentRollbacks;
    }

    /**
     * Runs a locked body, with the transaction set aside if this is one of its completion callbacks. Spring would let
     * the body take part in it, and JDBC would commit those writes unverified, after the lock's release.
     */
    public <T extends @Nullable Object> T apartFromFinishedTransaction(NamedLock.Body<T, Throwable> body)
            throws Throwable {
        OpenTransaction finished = transactions.innermost();
        if (finished == null || transactions.isRunning()) {
            return body.run();
        }
        PlatformTransactionManager manager = (PlatformTransactionManager) finished.manager;
        TransactionStatus suspension = manager.getTransaction(
                new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_NOT_SUPPORTED));
        try {
            return body.run();
        } finally {
            manager.commit(suspension); // Only resumes.
        }
    }

    /** Applies the rule against a new lock in a running transaction to a call that has no hooks. */
    public void refuseInRunningTransaction(List<String> lockNames) {
        if (isTransactionRunning()) {
            hooks(false, Duration.ZERO).beforeAcquire(String.join(", ", lockNames));
        }
    }

    /** Makes start-up fail if the method declares a transaction that cannot be guarded. */
    public void requireGuardable(AnnotatedMethod<?> method, ReturnStyle style) {
        declared.add(method, style);
    }

    /** Runs the checks that need the application's beans and its migrated databases. */
    void start(List<Object> managers) {
        declared.checkAll();
        managers.forEach(manager -> guard.prepare(Managers.dataSource(manager)));
    }

    @Override
    public void close() {
        if (fence != null) {
            fence.close();
        }
    }
}
