package dev.baton.spring;

import com.zaxxer.hikari.HikariDataSource;
import dev.baton.spring.shop.Ticket;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** One instance of a JPA application on a pool of 10 connections. */
final class Shop implements AutoCloseable {

    private static final AtomicLong IDS = new AtomicLong();

    final ConfigurableApplicationContext context;
    final Service service;
    final EntityManager entities;
    final JdbcTemplate jdbc;
    final TransactionTemplate transaction;

    /** Runs on the committing thread, between the verification of its leases and its commit. */
    final ThreadLocal<Runnable> beforeCommit = ThreadLocal.withInitial(() -> () -> {});

    @AutoConfigurationPackage(basePackageClasses = Ticket.class)
    static class Service {
        @DistributedLock(name = "ticket", key = "#id", maxWait = "1m")
        @Transactional
        public <T> T locked(Object id, Supplier<T> body) {
            return body.get();
        }

        @DistributedLock(name = "ticket", key = "#id", maxWait = "1m", joinTransaction = true)
        @Transactional
        public <T> T joining(long id, Supplier<T> body) {
            return body.get();
        }

        @DistributedLock(name = "ticket", key = "#id")
        @Transactional(readOnly = true)
        public <T> T reading(long id, Supplier<T> body) {
            return body.get();
        }

        @Transactional(propagation = Propagation.REQUIRES_NEW)
        public <T> T requiresNew(Supplier<T> body) {
            return body.get();
        }

        @RedissonRecipe.Locked
        @Transactional
        public <T> T byRecipe(long id, Supplier<T> body) {
            return body.get();
        }
    }

    Shop(List<String> database, String... properties) {
        List<String> all = new ArrayList<>(database);
        all.add("spring.jpa.hibernate.ddl-auto=update");
        all.addAll(List.of(properties));
        var app = Apps.prepare(
                all,
                List.of(
                        AopAutoConfiguration.class,
                        DataSourceAutoConfiguration.class,
                        HibernateJpaAutoConfiguration.class,
                        TransactionAutoConfiguration.class),
                Service.class,
                RedissonRecipe.class);
        app.refresh();
        context = app;
        service = app.getBean(Service.class);
        entities = SharedEntityManagerCreator.createSharedEntityManager(app.getBean(EntityManagerFactory.class));
        jdbc = new JdbcTemplate(app.getBean(DataSource.class));
        transaction = app.getBean(TransactionTemplate.class);
        app.getBean(ConfigurableTransactionManager.class).addListener(new TransactionExecutionListener() {
            @Override
            public void beforeCommit(TransactionExecution execution) {
                beforeCommit.get().run();
            }
        });
    }

    /** Inserts tickets with consecutive ids, and returns the first. */
    long newTickets(int count) {
        long first = IDS.getAndAdd(count) + 1;
        transaction.executeWithoutResult(status -> jdbc.batchUpdate(
                "INSERT INTO ticket (id, state, total) VALUES (?, 'WAITING', 0)",
                LongStream.range(first, first + count)
                        .mapToObj(id -> new Object[] {id})
                        .toList()));
        return first;
    }

    Ticket find(long id) {
        return entities.find(Ticket.class, id);
    }

    /** Reads, then writes. */
    int increment(long id) {
        return ++find(id).total;
    }

    int lockedIncrement(long id) {
        return service.locked(id, () -> increment(id));
    }

    int storedTotal(long id) {
        return jdbc.queryForObject("SELECT total FROM ticket WHERE id = ?", Integer.class, id);
    }

    int connectionsInUse() {
        return context.getBean(HikariDataSource.class).getHikariPoolMXBean().getActiveConnections();
    }

    /** Runs a request as open-in-view does: with one EntityManager bound from its start to its end. */
    <T> T inView(Supplier<T> request) {
        EntityManagerFactory factory = context.getBean(EntityManagerFactory.class);
        try (EntityManager view = factory.createEntityManager()) {
            TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(view));
            return request.get();
        } finally {
            TransactionSynchronizationManager.unbindResource(factory);
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
