package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.test.DatabaseServer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MariaDbTest extends DatabaseContract {

    @AutoClose
    private static DatabaseServer server;

    @Override
    List<String> newDatabase() {
        server = DatabaseServer.mariaDb();
        return settings(server);
    }

    @Test
    void aSnapshotThatOpenInViewBeganWithoutAutoCommitEndsAtTheLock() {
        try (Shop manual = new Shop(database, "spring.datasource.hikari.auto-commit=false")) {
            long id = first.newTickets(1);
            manual.inView(() -> {
                manual.find(id);
                Apps.elsewhere(() -> first.lockedIncrement(id)).join();
                return manual.lockedIncrement(id);
            });
            assertThat(first.storedTotal(id)).isEqualTo(2);
        }
    }
}
