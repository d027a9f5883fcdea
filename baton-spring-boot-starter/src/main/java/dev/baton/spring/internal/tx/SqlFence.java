package dev.baton.spring.internal.tx;

import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Makes the database order the holders of a lock. A transaction locks the name's row before it reads anything and
 * keeps it until it ends, so a later holder waits for it, and an earlier holder who comes later is refused.
 *
 * <p>Tokens are times in microseconds, so a row's token is also its age. Pruning is safe at any age, because the
 * lease is verified after the row is locked.
 */
public final class SqlFence {

    private static final Log LOG = LogFactory.getLog(SqlFence.class);
    private static final int ATTEMPTS = 5;
    private static final int MARIADB_RECORD_CHANGED = 1020;

    private final boolean createsTable;
    private final Duration retention;
    private final Clock clock;
    private final Map<DataSource, FenceTable> tables = new ConcurrentHashMap<>();
    private final ScheduledExecutorService pruner;

    public SqlFence(boolean createsTable, Duration retention, Clock clock) {
        this.createsTable = createsTable;
        this.retention = retention;
        this.clock = clock;
        CustomizableThreadFactory threads = new CustomizableThreadFactory("baton-fence-");
        threads.setDaemon(true);
        this.pruner = Executors.newSingleThreadScheduledExecutor(threads);
    }

    /** Makes sure of a database's table, and starts to prune it. The first time, this borrows a connection. */
    FenceTable prepare(DataSource dataSource) {
        FenceTable known = tables.get(dataSource);
        if (known != null) {
            return known;
        }
        FenceTable table = new FenceTable(dataSource, createsTable);
        if (tables.putIfAbsent(dataSource, table) == null) {
            long period = retention.toMillis() / 4;
            var unused = pruner.scheduleWithFixedDelay(
                    () -> prune(table), Math.min(period, 60_000), period, TimeUnit.MILLISECONDS);
        }
        return table;
    }

    /**
     * Takes the rows in the thread's transaction.
     *
     * @param firstStatement the transaction has done nothing yet, so it can start over
     */
    void pass(DataSource dataSource, SortedMap<String, Long> tokens, boolean firstStatement) {
        if (!TransactionSynchronizationManager.hasResource(dataSource)) {
            throw new IllegalStateException("The SQL fence needs the transaction's JDBC connection, which its manager"
                    + " does not expose. Give the manager a JpaDialect that does.");
        }
        FenceTable table = prepare(dataSource);
        for (int attempt = 1; ; attempt++) {
            try {
                tokens.forEach(table::raise);
                return;
            } catch (DataAccessException e) {
                if (!firstStatement || attempt == ATTEMPTS || !isRace(e)) {
                    throw e;
                }
                table.rollBack();
            }
        }
    }

    void close() {
        pruner.shutdownNow();
    }

    /**
     * Recognises how racing first inserts end, and a wait for the row by a transaction that fixed its snapshot before:
     * a duplicate key, deadlock or serialization failure. Not a timeout.
     */
    private static boolean isRace(DataAccessException e) {
        return e instanceof DuplicateKeyException
                || (e.getCause() instanceof SQLException sql
                        && (String.valueOf(sql.getSQLState()).startsWith("40")
                                || sql.getErrorCode() == MARIADB_RECORD_CHANGED));
    }

    private void prune(FenceTable table) {
        try {
            table.prune(TimeUnit.MILLISECONDS.toMicros(clock.millis() - retention.toMillis()));
        } catch (SQLException | RuntimeException e) {
            if (!pruner.isShutdown()) {
                LOG.warn("Could not prune baton_fence; the next run will try again", e);
            }
        }
    }
}
