package dev.baton.campus.support;

import dev.baton.test.DatabaseServer;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** How to reach one database. */
public record Database(String url, String username, String password) {

    public static Database on(DatabaseServer server) {
        return new Database(server.newDatabase(), server.username(), server.password());
    }

    /** Opens one connection, which lasts as long as the server. */
    public JdbcClient connect() {
        try {
            return JdbcClient.create(
                    new SingleConnectionDataSource(DriverManager.getConnection(url, username, password), true));
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot reach " + url, e);
        }
    }
}
