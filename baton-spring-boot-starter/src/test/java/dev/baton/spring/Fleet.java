package dev.baton.spring;

import dev.baton.Baton;
import dev.baton.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcConnectionPool;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** Instances of one application on each engine. They share a Redis and a fenced database, and no connection. */
final class Fleet {

    static final Duration LEASE = Duration.ofSeconds(3);
    static final RedisServer REDIS = RedisServer.start();
    static final JdbcTemplate JDBC = new JdbcTemplate(newPool());

    private static final Map<String, Instance> INSTANCES = new ConcurrentHashMap<>();

    static {
        JDBC.execute("CREATE TABLE counter (name VARCHAR(64) PRIMARY KEY, total INT NOT NULL)");
    }

    private Fleet() {}

    enum Engine {
        NATIVE,
        REDISSON,
        BRIDGE;

        Instance first() {
            return instance(1);
        }

        Instance second() {
            return instance(2);
        }

        private Instance instance(int number) {
            return INSTANCES.computeIfAbsent(
                    name() + number,
                    application -> new Instance(Apps.start(
                            List.of(
                                    "baton.engine=" + name(),
                                    "baton.url=" + REDIS.uri(),
                                    "baton.application=" + application,
                                    "baton.lease=" + LEASE,
                                    "baton.fence.enabled=true"),
                            this == NATIVE
                                    ? new Class<?>[] {Database.class, Ask.Methods.class}
                                    : new Class<?>[] {Database.class, Ask.Methods.class, WithRedisson.class})));
        }
    }

    record Instance(ApplicationContext context) {

        Baton baton() {
            return context.getBean(Baton.class);
        }

        <T> T inTransaction(String key, Supplier<T> body) {
            return context.getBean(Database.class).locked(key, body);
        }

        JdbcTemplate jdbc() {
            return new JdbcTemplate(context.getBean(DataSource.class));
        }
    }

    static class WithRedisson {
        @Bean(destroyMethod = "shutdown")
        RedissonClient redisson() {
            Config config = new Config().setNettyThreads(2).setLockWatchdogTimeout(LEASE.toMillis());
            config.useSingleServer().setAddress(REDIS.uri()).setConnectionMinimumIdleSize(1);
            return Redisson.create(config);
        }
    }

    @EnableTransactionManagement(proxyTargetClass = true)
    static class Database {
        @Bean
        static DataSource dataSource() {
            return newPool();
        }

        @Bean
        static JdbcTransactionManager transactionManager(DataSource dataSource) {
            return new JdbcTransactionManager(dataSource);
        }

        @DistributedLock(name = Ask.PREFIX, key = "#key", maxWait = "1m")
        @Transactional
        public <T> T locked(String key, Supplier<T> body) {
            return body.get();
        }
    }

    /** Takes a lock from its holder, as an eviction or a failover would. */
    static void evict(String key) {
        REDIS.keys("*" + key + "*").forEach(each -> REDIS.command("DEL", each));
    }

    private static DataSource newPool() {
        return JdbcConnectionPool.create("jdbc:h2:mem:fleet;DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=20000", "", "");
    }
}
