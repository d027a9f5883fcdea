package dev.baton.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class DatabaseServerTest {

    @Test
    void mariaDbGivesSeparateDatabasesWithoutSnapshotIsolation() throws SQLException {
        try (DatabaseServer server = DatabaseServer.mariaDb()) {
            assertThat(query(server, server.newDatabase(), "SELECT @@innodb_snapshot_isolation"))
                    .isEqualTo("0");
            assertServesFreshDatabasesUntilClosed(server);
        }
    }

    @Test
    void postgresGivesSeparateDatabases() throws SQLException {
        try (DatabaseServer server = DatabaseServer.postgres()) {
            assertServesFreshDatabasesUntilClosed(server);
        }
    }

    private static void assertServesFreshDatabasesUntilClosed(DatabaseServer server) throws SQLException {
        String first = server.newDatabase();
        try (Connection connection = DriverManager.getConnection(first, server.username(), server.password());
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE note (body VARCHAR(20))");
            statement.execute("INSERT INTO note VALUES ('잠금 🔒')");
        }

        assertThat(query(server, first, "SELECT body FROM note")).isEqualTo("잠금 🔒");
        assertThatThrownBy(() -> query(server, server.newDatabase(), "SELECT body FROM note"))
                .hasMessageContaining("note");
        assertThatThrownBy(() -> DriverManager.getConnection(first, server.username(), "wrong"))
                .hasMessageContaining("password");

        server.close();
        assertThatThrownBy(() -> query(server, first, "SELECT 1")).hasMessageContaining("refused");
    }

    private static String query(DatabaseServer server, String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url, server.username(), server.password());
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            rows.next();
            return rows.getString(1);
        }
    }
}
