package dev.baton.spring;

import static dev.baton.spring.Apps.WAIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.NamedLock;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionTimedOutException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The SQL fence on one connection that nothing resets, as some pools do not. */
class JdbcFenceTest {
    @AutoClose
    static final ConfigurableApplicationContext APP = Apps.start(List.of("baton.fence.enabled=true"), Database.class);

    final SingleConnectionDataSource pool = APP.getBean(SingleConnectionDataSource.class);

    static class Database {
        @Bean
        SingleConnectionDataSource pool() {
            SingleConnectionDataSource pool = new SingleConnectionDataSource("jdbc:h2:mem:", true);
            pool.setAutoCommit(false);
            return pool;
        }

        @Bean
        JdbcTransactionManager manager(SingleConnectionDataSource pool) {
            return new JdbcTransactionManager(pool);
        }
    }

    @Test
    void aBorrowedConnectionKeepsItsAutoCommitSetting() throws SQLException {
        assertThat(pool.getConnection().getAutoCommit()).isFalse();
    }

    @Test
    void aTransactionThatEndedWithoutTellingListenersDoesNotStandInForTheNext() {
        NamedLock lock = APP.getBean(Baton.class).lock("untold");
        TransactionTemplate transaction = new TransactionTemplate(APP.getBean(JdbcTransactionManager.class));
        assertThatThrownBy(() -> lock.call(
                        WAIT,
                        () -> transaction.execute(status -> {
                            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                                @Override
                                public void beforeCommit(boolean readOnly) {
                                    throw new TransactionTimedOutException("as a late statement would");
                                }
                            });
                            return true;
                        })))
                .isInstanceOf(TransactionTimedOutException.class);

        lock.call(
                WAIT,
                () -> transaction.execute(status -> assertThat(
                                new JdbcTemplate(pool).queryForList("SELECT token FROM baton_fence", Long.class))
                        .containsExactly(Lease.current().token())));
    }
}
