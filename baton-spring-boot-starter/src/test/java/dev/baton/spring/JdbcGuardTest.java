package dev.baton.spring;

import static dev.baton.spring.Apps.REDIS;
import static dev.baton.spring.Apps.WAIT;
import static dev.baton.spring.Apps.isLocked;
import static dev.baton.spring.Apps.loseLease;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.LockLostException;
import dev.baton.LockUnavailableException;
import dev.baton.test.FaultProxy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The commit guard and the rules for running transactions, on JDBC, with managers that Boot did not make. */
class JdbcGuardTest {

    @AutoClose
    static final ConfigurableApplicationContext APP = Apps.start(Databases.class, Service.class);

    final Service service = APP.getBean(Service.class);
    final Baton baton = APP.getBean(Baton.class);
    final TransactionGuard guard = APP.getBean(TransactionGuard.class);
    final JdbcTemplate main = new JdbcTemplate(APP.getBean("main", DataSource.class));
    final JdbcTemplate audit = new JdbcTemplate(APP.getBean("audit", DataSource.class));
    final TransactionTemplate transaction = new TransactionTemplate(APP.getBean(PlatformTransactionManager.class));

    @EnableTransactionManagement(proxyTargetClass = true)
    @EnableResilientMethods
    static class Databases {
        @Bean
        @Primary
        HikariDataSource main() {
            return database();
        }

        @Bean
        HikariDataSource audit() {
            return database();
        }

        @Bean
        @Primary
        PlatformTransactionManager mainManager(DataSource main) {
            return new JdbcTransactionManager(main);
        }

        @Bean
        PlatformTransactionManager auditManager(@Qualifier("audit") DataSource audit) {
            return new DataSourceTransactionManager(audit);
        }

        private static HikariDataSource database() {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID());
            new JdbcTemplate(pool).execute("CREATE TABLE entry (id INT)");
            return pool;
        }
    }

    static class Service {
        private final TransactionTemplate byHand;

        Service(DataSource dataSource) {
            byHand = new TransactionTemplate(new DataSourceTransactionManager(dataSource));
        }

        @DistributedLock(name = "jdbc")
        @Transactional
        public void inMain(Callable<?> body) throws Exception {
            body.call();
        }

        @DistributedLock(name = "jdbc")
        @Transactional("auditManager")
        public void inAudit(Runnable body) {
            body.run();
        }

        @DistributedLock(name = "jdbc")
        public void byHand(Runnable body) {
            byHand.executeWithoutResult(status -> body.run());
        }

        @DistributedLock(name = "jdbc")
        public void locked(Runnable body) {
            body.run();
        }

        @DistributedLock(name = "jdbc", joinTransaction = true)
        public void joining(Runnable body) {
            body.run();
        }

        @Transactional(propagation = Propagation.REQUIRES_NEW)
        public void requiresNew(Runnable body) {
            body.run();
        }

        @DistributedLock(name = "jdbc")
        @Transactional
        public CompletableFuture<Integer> future(Supplier<Integer> body) {
            return CompletableFuture.completedFuture(body.get());
        }

        @Retryable(delay = 1)
        @DistributedLock(name = "jdbc")
        @Transactional
        public void retried(Runnable body) {
            body.run();
        }
    }

    @BeforeEach
    void emptyTables() {
        main.update("DELETE FROM entry");
        audit.update("DELETE FROM entry");
    }

    @AfterEach
    void nothingIsLeftOpen() {
        assertThat(APP.getBeansOfType(HikariDataSource.class).values())
                .allMatch(pool -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
        assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
        assertThat(isLocked("jdbc")).isFalse();
    }

    @Test
    void theLockOutlastsTheCommit() throws Exception {
        AtomicBoolean lockedAfterCommit = new AtomicBoolean();
        service.inMain(() -> {
            afterCommit(() -> lockedAfterCommit.set(isLocked("jdbc")));
            return write(main);
        });
        assertThat(lockedAfterCommit).isTrue();
        assertThat(rows(main)).isOne();
    }

    @Test
    void aLostLeaseRollsBack() {
        assertVetoed(() -> service.inMain(() -> writeAndLose(main)));
    }

    @Test
    void aSecondManagerIsGuarded() {
        assertVetoed(() -> service.inAudit(() -> writeAndLose(audit)));
    }

    @Test
    void aManagerMadeByHandInAFieldIsGuarded() {
        assertVetoed(() -> service.byHand(() -> writeAndLose(main)));
    }

    @Test
    void aManagerInALocalVariableIsGuardedOnRequest() {
        var local = new TransactionTemplate(guard.guard(new JdbcTransactionManager(main.getDataSource())));
        assertVetoed(() -> service.locked(() -> local.execute(status -> writeAndLose(main))));
    }

    @Test
    void requiresNewInsideTheCallIsGuarded() {
        assertVetoed(() -> service.inMain(() -> {
            service.requiresNew(() -> writeAndLose(main));
            return null;
        }));
    }

    @Test
    void theProgrammaticCallIsGuarded() {
        assertVetoed(() -> baton.lock("jdbc").call(WAIT, () -> transaction.execute(status -> writeAndLose(main))));
    }

    @Test
    void aFuturesTransactionIsGuarded() {
        assertThatThrownBy(service.future(() -> writeAndLose(main))::join).hasCauseInstanceOf(LockLostException.class);
        assertThat(rows(main)).isZero();
    }

    @Test
    void aWriteByTheLastSynchronizationIsGuardedToo() {
        assertVetoed(() -> service.inMain(() -> {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                    writeAndLose(main);
                }
            });
            return null;
        }));
    }

    @Test
    void aSilentRedisRollsBack() {
        try (FaultProxy proxy = FaultProxy.to(REDIS.port());
                var app = Apps.start(
                        List.of("baton.url=" + proxy.uri(), "baton.command-timeout=1s", "baton.key-prefix=silent"),
                        Databases.class,
                        Service.class)) {
            JdbcTemplate jdbc = new JdbcTemplate(app.getBean(DataSource.class));
            assertThatThrownBy(() -> app.getBean(Service.class).inMain(() -> {
                        proxy.blackhole();
                        return write(jdbc);
                    }))
                    .isInstanceOf(LockUnavailableException.class);
            assertThat(rows(jdbc)).isZero();
            proxy.heal();
        }
    }

    @Test
    void aLossAfterTheCommitIsNoError() throws Exception {
        service.inMain(() -> {
            afterCommit(() -> loseLease(Lease.current()));
            return write(main);
        });
        assertThat(rows(main)).isOne();
    }

    @Test
    void aVetoNeverHidesTheBodysCheckedException() {
        IOException failure = new IOException();
        assertThatThrownBy(() -> service.inMain(() -> {
                    writeAndLose(main);
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(failure.getSuppressed()).isNotEmpty().hasOnlyElementsOfType(LockLostException.class);
        assertThat(rows(main)).isZero();
    }

    @Test
    void eachRetryTakesTheLockAndATransactionAnew() {
        List<Long> tokens = new ArrayList<>();
        service.retried(() -> {
            tokens.add(Lease.current().token());
            write(main);
            if (tokens.size() == 1) {
                REDIS.flush();
            }
        });
        assertThat(tokens).hasSize(2).doesNotHaveDuplicates();
        assertThat(rows(main)).isOne();
    }

    @Test
    void aNewLockInsideATransactionIsRefusedWithTheRemedy() {
        transaction.executeWithoutResult(status -> {
            assertThatIllegalStateException()
                    .isThrownBy(() -> service.locked(() -> write(main)))
                    .withMessageContainingAll("'jdbc'", "joinTransaction = true", "baton.transactions.join=true");
            assertThatIllegalStateException()
                    .isThrownBy(() -> baton.lock("jdbc").call(WAIT, () -> write(main)));
            assertThatThrownBy(service.future(() -> write(main))::join).hasCauseInstanceOf(IllegalStateException.class);
        });
        assertThat(rows(main)).isZero();
    }

    @Test
    void reentryInsideATransactionIsAllowed() throws Exception {
        service.inMain(() -> {
            service.locked(() -> write(main));
            return null;
        });
        assertThat(rows(main)).isOne();
    }

    @Test
    void aCallbackAfterTheCommitMayTakeALock() {
        transaction.executeWithoutResult(status ->
                afterCommit(() -> service.locked(() -> service.requiresNew(() -> write(main)))));
        assertThat(rows(main)).isOne();
    }

    @Test
    void aTransactionalMethodThatACallbackCallsCommitsBeforeItsRelease() {
        transaction.executeWithoutResult(status -> afterCommit(() -> {
            assertThatNoException().isThrownBy(() -> service.inMain(() -> write(main)));
            assertThat(Apps.elsewhere(() -> rows(main)).join()).isOne();
        }));
    }

    @Test
    void aTransactionalMethodThatACallbackCallsIsGuarded() {
        assertVetoed(() -> transaction.executeWithoutResult(
                status -> afterCommit(() -> service.byHand(() -> writeAndLose(main)))));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aJoinedLockIsReleasedAfterCompletion(boolean commit) {
        transaction.executeWithoutResult(status -> {
            service.joining(() -> write(main));
            guard.callJoining(baton.lock("also"), WAIT, () -> write(main));
            assertThat(List.of("jdbc", "also")).allMatch(Apps::isLocked);
            if (!commit) {
                status.setRollbackOnly();
            }
        });
        assertThat(isLocked("also")).isFalse();
        assertThat(rows(main)).isEqualTo(commit ? 2 : 0);
    }

    @Test
    void aJoinedLockGuardsTheOuterCommitOfAnyManager() {
        var unknown = new TransactionTemplate(new JdbcTransactionManager(main.getDataSource()));
        for (TransactionTemplate outer : List.of(transaction, unknown)) {
            assertVetoed(() -> outer.executeWithoutResult(status -> {
                service.joining(() -> write(main));
                REDIS.flush();
            }));
        }
    }

    @Test
    void unlockingAJavaLockInsideATransactionWaitsForItsEnd() {
        Lock lock = baton.lock("jdbc").asJavaLock();
        lock.lock();
        transaction.executeWithoutResult(status -> {
            lock.unlock();
            assertThat(isLocked("jdbc")).isTrue();
        });
    }

    private void assertVetoed(ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(LockLostException.class);
        assertThat(rows(main) + rows(audit)).isZero();
    }

    private static int write(JdbcTemplate database) {
        return database.update("INSERT INTO entry VALUES (1)");
    }

    /** The holder is not told, so only asking Redis can stop the commit. */
    private static int writeAndLose(JdbcTemplate database) {
        REDIS.flush();
        return write(database);
    }

    private static int rows(JdbcTemplate database) {
        return database.queryForObject("SELECT COUNT(*) FROM entry", Integer.class);
    }

    private static void afterCommit(Runnable callback) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                callback.run();
            }
        });
    }
}
