package dev.baton.bench.spring;

import dev.baton.bench.Load;
import dev.baton.bench.Metric;
import dev.baton.bench.Resources;
import dev.baton.bench.Sample;
import dev.baton.bench.Trial;
import dev.baton.test.DatabaseServer;
import dev.baton.test.RedisServer;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.SharedEntityManagerCreator;

/** Application instances that add to accounts. After each measurement, the balances must add up to the cycles. */
final class JpaUpdate {

    static final int INSTANCES = 2;
    static final int THREADS_EACH = 16;
    private static final int THREADS = INSTANCES * THREADS_EACH;

    private JpaUpdate() {}

    @AutoConfigurationPackage
    @ImportAutoConfiguration({
        AopAutoConfiguration.class,
        DataSourceAutoConfiguration.class,
        HibernateJpaAutoConfiguration.class,
        TransactionAutoConfiguration.class
    })
    static class Application {}

    private record Instance(Locking.Bank bank, EntityManager entities, JdbcTemplate jdbc) {}

    static Trial open(Locking locking, boolean hot, Resources resources) {
        RedisServer redis = resources.add(RedisServer.start());
        DatabaseServer database = resources.add(DatabaseServer.mariaDb());
        Map<String, Object> settings = Map.of(
                "spring.data.redis.url", redis.uri(),
                "spring.datasource.url", database.newDatabase(),
                "spring.datasource.username", database.username(),
                "spring.datasource.password", database.password(),
                "spring.jpa.hibernate.ddl-auto", "update",
                "baton.fence.enabled", locking == Locking.BATON_FENCED);
        List<Instance> instances = Stream.generate(() -> start(locking, settings, resources))
                .limit(INSTANCES)
                .toList();
        JdbcTemplate jdbc = instances.get(0).jdbc();
        for (int id = 0; id < THREADS; id++) {
            jdbc.update("INSERT INTO account (id, balance) VALUES (?, 0)", id);
        }
        Trial load = Load.ofThreads(THREADS, caller -> {
                    Instance instance = instances.get(caller % INSTANCES);
                    long start = System.nanoTime();
                    return instance.bank().deposit(hot ? 0 : caller, instance.entities()) - start;
                })
                .withRedisCpu(List.of(redis));
        return duration -> {
            jdbc.update("UPDATE account SET balance = 0");
            Sample sample = load.measure(duration);
            long total = Objects.requireNonNull(jdbc.queryForObject("SELECT SUM(balance) FROM account", Long.class));
            long cycles = Math.round(sample.get(Metric.CYCLES));
            if (total != cycles) {
                throw new AssertionError(cycles + " deposits left a total of " + total);
            }
            return sample;
        };
    }

    private static Instance start(Locking locking, Map<String, Object> settings, Resources resources) {
        AnnotationConfigApplicationContext app = resources.add(new AnnotationConfigApplicationContext());
        app.getEnvironment().getPropertySources().addFirst(new MapPropertySource("benchmark", settings));
        app.register(Application.class);
        locking.beans().forEach(app::register);
        app.refresh();
        return new Instance(
                app.getBean(Locking.Bank.class),
                SharedEntityManagerCreator.createSharedEntityManager(app.getBean(EntityManagerFactory.class)),
                new JdbcTemplate(app.getBean(DataSource.class)));
    }
}
