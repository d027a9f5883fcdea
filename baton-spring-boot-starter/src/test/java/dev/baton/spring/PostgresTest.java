package dev.baton.spring;

import dev.baton.test.DatabaseServer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;

class PostgresTest extends DatabaseContract {

    @AutoClose
    private static DatabaseServer server;

    @Override
    List<String> newDatabase() {
        server = DatabaseServer.postgres();
        return settings(server);
    }
}
