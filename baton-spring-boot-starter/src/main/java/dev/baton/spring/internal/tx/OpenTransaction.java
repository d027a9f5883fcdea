package dev.baton.spring.internal.tx;

import java.util.HashSet;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionManager;

/** A physical transaction of a guarded manager, from its begin to its last callback. */
final class OpenTransaction {

    final TransactionManager manager;
    final TransactionExecution execution;
    final @Nullable DataSource dataSource;

    /** The transaction that was open on this thread when this one began. */
    final @Nullable OpenTransaction outer;

    /** The names whose fence rows it holds. */
    final Set<String> fenced = new HashSet<>();

    /** Its commit or rollback has begun, so any code that runs now is a completion callback. */
    boolean ending;

    /** It writes, and its leases were verified for the commit. */
    boolean verified;

    OpenTransaction(
            TransactionManager manager,
            TransactionExecution execution,
            @Nullable DataSource dataSource,
            @Nullable OpenTransaction outer) {
        this.manager = manager;
        this.execution = execution;
        this.dataSource = dataSource;
        this.outer = outer;
    }

    /** Tells whether this transaction, or one that waits for it to end, holds the name's row in this database. */
    boolean holdsFenceRow(String name) {
        for (OpenTransaction each = this; each != null; each = each.outer) {
            if (!each.ending
                    && each.fenced.contains(name)
                    && dataSource != null
                    && dataSource.equals(each.dataSource)) {
                return true;
            }
        }
        return false;
    }
}
