package dev.baton.spring.internal.tx;

import dev.baton.NamedLock;
import dev.baton.spi.LockListener;
import dev.baton.spi.ScopeHooks;
import dev.baton.spi.ScopedLock;
import dev.baton.spring.TransactionGuard;
import dev.baton.spring.internal.method.AnnotatedMethod;
import dev.baton.spring.internal.method.ReturnStyle;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ConfigurableTransactionManager;

/** The entry to this package: everything that an annotation or the programmatic API needs of transactions. */
public final class TransactionRules implements TransactionGuard, AutoCloseable {

    private final boolean alwaysJoins;
    private final @Nullable SqlFence fence;
    private final CommitGuard guard;
    private final DeclaredTransactions declared;

    public TransactionRules(boolean alwaysJoins, @Nullable SqlFence fence) {
        this.alwaysJoins = alwaysJoins;
        this.fence = fence;
        this.guard = new CommitGuard(fence);
        this.declared = new DeclaredTransactions(fence != null);
    }

    @Override
    public <M extends ConfigurableTransactionManager> M guard(M manager) {
        guard.watch((ConfigurableTransactionManager) Managers.unwrap(manager));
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
        return new GuardedScope(guard, joins || alwaysJoins, minHold);
    }

    /** Tells whether this thread is in a transaction that has yet to commit or roll back. */
    public boolean isTransactionRunning() {
        return guard.isTransactionRunning();
    }

    /** Counts the transactions that {@code setRollbackOnly} rolled back, of which no exception tells. */
    public static long silentRollbacksOnThisThread() {
        return CommitGuard.silentRollbacksOnThisThread();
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
        for (Object manager : managers) {
            DataSource dataSource = Managers.dataSource(manager);
            if (fence != null && dataSource != null) {
                fence.prepare(dataSource);
            }
        }
    }

    @Override
    public void close() {
        if (fence != null) {
            fence.close();
        }
    }
}
