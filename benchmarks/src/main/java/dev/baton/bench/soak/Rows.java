package dev.baton.bench.soak;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/** The counters in SQL, one for each lock name that has a row. */
final class Rows implements AutoCloseable {

    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcTemplate jdbc = new JdbcTemplate(pool);
    private volatile long commitsWaitUntil = System.nanoTime();

    Rows(String url, String user, String password) {
        pool.setJdbcUrl(url);
        pool.setUsername(user);
        pool.setPassword(password);
        pool.setAutoCommit(false);
    }

    void create() {
        new TransactionTemplate(newManager()).executeWithoutResult(transaction -> {
            jdbc.execute("CREATE TABLE counter (name VARCHAR(40) PRIMARY KEY, amount BIGINT, token BIGINT)");
            Stream.of(Work.values())
                    .filter(Work::updatesRow)
                    .flatMap(work -> work.names.stream())
                    .forEach(name -> jdbc.update("INSERT INTO counter VALUES (?, 0, 0)", name));
        });
    }

    /** Reads, then writes: two of these at once lose an update. */
    long increment(String name) {
        long next =
                requireNonNull(jdbc.queryForObject("SELECT amount FROM counter WHERE name = ?", Long.class, name)) + 1;
        jdbc.update("UPDATE counter SET amount = ? WHERE name = ?", next, name);
        return next;
    }

    /** A fence for a library that has none: locks the row, unless it has seen a higher token. */
    boolean raiseToken(String name, long token) {
        return jdbc.update("UPDATE counter SET token = ? WHERE name = ? AND token <= ?", token, name, token) == 1;
    }

    Map<String, Long> amounts() {
        Map<String, Long> amounts = new HashMap<>();
        jdbc.query("SELECT name, amount FROM counter", row -> {
            amounts.put(row.getString(1), row.getLong(2));
        });
        return amounts;
    }

    /** Stops transactions just before their commit, after every check of the lock, for a pause to find them there. */
    void holdCommits(Duration time) {
        commitsWaitUntil = System.nanoTime() + time.toNanos();
    }

    DataSourceTransactionManager newManager() {
        return new DataSourceTransactionManager(pool) {
            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                Time.sleepUntil(commitsWaitUntil);
                super.doCommit(status);
            }
        };
    }

    @Override
    public void close() {
        pool.close();
    }
}
