package dev.baton.spring;

import dev.baton.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.TransactionTemplate;

/** Instances of a JDBC application that share one database, and a Redis that no other test flushes. */
final class FlightApps {

    static final RedisServer VALUES = RedisServer.start();
    static final DataSource DATABASE = new DriverManagerDataSource("jdbc:h2:mem:flights;DB_CLOSE_DELAY=-1");
    static final JdbcTemplate JDBC = new JdbcTemplate(DATABASE);

    static {
        JDBC.execute("CREATE TABLE note (id VARCHAR(40), body VARCHAR(40))");
    }

    @EnableTransactionManagement(proxyTargetClass = true)
    static class Transactions {
        @Bean
        PlatformTransactionManager transactionManager() {
            return new JdbcTransactionManager(DATABASE);
        }

        @Bean
        TransactionTemplate transaction(PlatformTransactionManager manager) {
            return new TransactionTemplate(manager);
        }
    }

    private FlightApps() {}

    static ConfigurableApplicationContext start(List<String> properties, Class<?>... beans) {
        return Apps.start(
                Stream.concat(Stream.of("baton.url=" + VALUES.uri(), "baton.command-timeout=20s"), properties.stream())
                        .toList(),
                Stream.concat(Stream.of(Transactions.class), Stream.of(beans)).toArray(Class<?>[]::new));
    }

    static String newId() {
        return UUID.randomUUID().toString();
    }

    static String write(String id, String body) {
        JDBC.update("INSERT INTO note VALUES (?, ?)", id, body);
        return body;
    }

    /** Returns the bodies that this thread can see, as one text. */
    static String read(String id) {
        return String.join(
                ",", JDBC.queryForList("SELECT body FROM note WHERE id = ? ORDER BY body", String.class, id));
    }

    static boolean isStored(String id) {
        return !VALUES.keys("*:flight:v:*" + id + "*").isEmpty();
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Apps.WAIT);
    }
}
