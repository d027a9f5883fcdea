package dev.baton.spring;

import dev.baton.NamedLock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ConfigurableTransactionManager;

/** The bean that ties locks to transactions. It works by itself; inject it only for these two cases. */
public interface TransactionGuard {

    /**
     * Guards a transaction manager that is neither a bean nor in a bean's field when that bean starts. Call it before
     * the manager is used; calling it again does nothing.
     *
     * @return the same manager
     */
    <M extends ConfigurableTransactionManager> M guard(M manager);

    /** Like {@link NamedLock#call}, with the meaning of {@link DistributedLock#joinTransaction}. */
    <T extends @Nullable Object, E extends Throwable> T callJoining(
            NamedLock lock, Duration maxWait, NamedLock.Body<T, E> body) throws E;
}
