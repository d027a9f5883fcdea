package dev.baton.test;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An installed MariaDB or PostgreSQL on a free loopback port, in a temporary folder, with no syncing to disk. It never
 * outlives this JVM. Where it is not installed, the rule of {@link Programs#require} applies. The test brings the JDBC
 * driver.
 */
public final class DatabaseServer implements AutoCloseable {

    private final DatabaseProgram program;
    private final TempFolder folder;
    private final String password;
    private final int port;
    private final OwnedProcess process;
    private final AtomicInteger databases = new AtomicInteger();

    private DatabaseServer(DatabaseProgram program, TempFolder folder, String password, int port) {
        this.program = program;
        this.folder = folder;
        this.password = password;
        this.port = port;
        process = program.start(folder.path(), port);
    }

    /** Starts MariaDB with utf8mb4, and with {@code innodb_snapshot_isolation} off, as MySQL behaves. */
    public static DatabaseServer mariaDb() {
        return start(new MariaDbProgram());
    }

    /** Starts PostgreSQL with UTF-8. */
    public static DatabaseServer postgres() {
        return start(new PostgresProgram());
    }

    private static DatabaseServer start(DatabaseProgram program) {
        TempFolder folder = new TempFolder("database");
        String password = UUID.randomUUID().toString();
        try {
            program.install(folder, password);
            return Ports.startOnFree(port -> new DatabaseServer(program, folder, password, port));
        } catch (RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    /** Creates an empty database and returns its JDBC URL, which has no credentials and no parameters. */
    public String newDatabase() {
        String name = "test_" + databases.incrementAndGet();
        Unchecked.run(() -> {
            try (Connection connection =
                            DriverManager.getConnection(url(program.firstDatabase()), username(), password);
                    Statement statement = connection.createStatement()) {
                statement.execute("CREATE DATABASE " + name);
            }
        });
        return url(name);
    }

    /** Returns the name of a user with all rights. */
    public String username() {
        return DatabaseProgram.USER;
    }

    public String password() {
        return password;
    }

    public int port() {
        return port;
    }

    /** Kills the server and deletes its data. Closing again does nothing. */
    @Override
    public void close() {
        process.kill();
        folder.close();
    }

    private String url(String database) {
        return "jdbc:" + program.scheme() + "://" + Ports.HOST + ":" + port + "/" + database;
    }
}
