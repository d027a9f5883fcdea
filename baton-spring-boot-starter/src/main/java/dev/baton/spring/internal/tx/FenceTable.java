package dev.baton.spring.internal.tx;

import dev.baton.LockLostException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.init.ScriptException;
import org.springframework.jdbc.datasource.init.ScriptUtils;

/** The statements on one database's {@code baton_fence} table. */
final class FenceTable {

    private static final String INSERT = "INSERT INTO baton_fence (name_hash, token) VALUES (?, ?) ";
    private static final int PRUNE_BATCH = 500;

    /** Each statement locks the row, whether or not it raises the token. */
    private enum Dialect {
        H2("MERGE INTO baton_fence f USING (VALUES (CAST(? AS BINARY(32)), CAST(? AS BIGINT))) v (h, t)"
                + " ON f.name_hash = v.h WHEN MATCHED THEN UPDATE SET token = GREATEST(f.token, CAST(? AS BIGINT))"
                + " WHEN NOT MATCHED THEN INSERT (name_hash, token) VALUES (v.h, v.t)"),
        MYSQL(INSERT + "ON DUPLICATE KEY UPDATE token = GREATEST(token, ?)"),
        POSTGRESQL(INSERT + "ON CONFLICT (name_hash) DO UPDATE SET token = GREATEST(baton_fence.token, ?)");

        final String raise;

        Dialect(String raise) {
            this.raise = raise;
        }
    }

    private final DataSource dataSource;
    private final JdbcTemplate jdbc;
    private final Dialect dialect;

    /** Finds the table, or creates it if allowed. */
    FenceTable(DataSource dataSource, boolean mayCreate) {
        this.dataSource = dataSource;
        this.jdbc = new JdbcTemplate(dataSource);
        try (Borrowed own = new Borrowed(dataSource)) {
            dialect = dialectOf(own.connection.getMetaData().getDatabaseProductName());
            ensureExists(own.connection, mayCreate);
        } catch (SQLException e) {
            throw new IllegalStateException("The SQL fence cannot reach its database: " + e.getMessage(), e);
        }
    }

    /**
     * Records the token and locks its row, in the thread's transaction.
     *
     * @throws LockLostException if a later holder has been here
     */
    void raise(String name, long token) {
        byte[] hash = hash(name);
        jdbc.update(dialect.raise, hash, token, token);
        // A locking read, since a plain one would fix the snapshot before the other names' rows are held.
        long highest = Objects.requireNonNull(
                jdbc.queryForObject("SELECT token FROM baton_fence WHERE name_hash = ? FOR UPDATE", Long.class, hash));
        if (highest > token) {
            throw new LockLostException(
                    name, "the SQL fence refused token " + token + ", having seen the later token " + highest);
        }
    }

    /** Starts the thread's transaction afresh on its connection. */
    void rollBack() {
        jdbc.execute((ConnectionCallback<Boolean>) connection -> {
            connection.rollback();
            return true;
        });
    }

    /** Deletes the rows below a token, one by one: a range delete would lock the gaps where new names go. */
    void prune(long belowToken) throws SQLException {
        try (Borrowed borrowed = new Borrowed(dataSource)) {
            JdbcTemplate own = on(borrowed.connection);
            byte[] after = new byte[32];
            List<byte[]> hashes;
            do {
                hashes = own.query(
                        "SELECT name_hash FROM baton_fence WHERE name_hash > ? AND token < ? ORDER BY name_hash LIMIT "
                                + PRUNE_BATCH,
                        (row, number) -> row.getBytes(1),
                        after,
                        belowToken);
                for (byte[] hash : hashes) {
                    own.update("DELETE FROM baton_fence WHERE name_hash = ? AND token < ?", hash, belowToken);
                    after = hash;
                }
            } while (hashes.size() == PRUNE_BATCH && !Thread.currentThread().isInterrupted());
        }
    }

    private void ensureExists(Connection connection, boolean mayCreate) {
        String schema = "dev/baton/spring/fence/" + dialect.name().toLowerCase(Locale.ROOT) + ".sql";
        if (isReadable(connection)) {
            return;
        }
        String missing = "The SQL fence needs the table baton_fence, which is missing or unreadable. Create it with"
                + " classpath:" + schema;
        if (!mayCreate) {
            throw new IllegalStateException(missing + ", or set baton.fence.create-table=true");
        }
        try {
            ScriptUtils.executeSqlScript(connection, new ClassPathResource(schema, FenceTable.class.getClassLoader()));
        } catch (ScriptException e) {
            if (!isReadable(connection)) { // Another instance may have been creating it at the same moment.
                throw new IllegalStateException(missing, e);
            }
        }
    }

    private static boolean isReadable(Connection connection) {
        try {
            on(connection).execute("SELECT name_hash, token FROM baton_fence WHERE 1 = 0");
            return true;
        } catch (DataAccessException e) {
            return false;
        }
    }

    private static JdbcTemplate on(Connection connection) {
        return new JdbcTemplate(new SingleConnectionDataSource(connection, true));
    }

    private static Dialect dialectOf(String product) {
        return switch (product) {
            case "H2" -> Dialect.H2;
            case "MySQL", "MariaDB" -> Dialect.MYSQL;
            case "PostgreSQL" -> Dialect.POSTGRESQL;
            default ->
                throw new IllegalStateException(
                        "baton.fence.enabled needs H2, MySQL, MariaDB or PostgreSQL, but a database is " + product);
        };
    }

    private static byte[] hash(String name) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(name.getBytes(StandardCharsets.UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A connection outside any transaction. It goes back as it came, since not every pool resets it. */
    private static final class Borrowed implements AutoCloseable {

        final Connection connection;
        private final boolean autoCommit;

        Borrowed(DataSource dataSource) throws SQLException {
            connection = dataSource.getConnection();
            try {
                autoCommit = connection.getAutoCommit();
                connection.setAutoCommit(true);
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
        }

        @Override
        public void close() throws SQLException {
            try (connection) {
                connection.setAutoCommit(autoCommit);
            }
        }
    }
}
