package dev.baton.bench.spring;

import com.baomidou.lock.annotation.Lock4j;
import com.baomidou.lock.executor.RedissonLockExecutor;
import com.baomidou.lock.spring.boot.autoconfigure.LockAutoConfiguration;
import dev.baton.spring.DistributedLock;
import dev.baton.spring.internal.config.BatonAutoConfiguration;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.transaction.annotation.Transactional;

/** The ways to protect one read-modify-write, each as its users write it. All wait up to a minute. */
enum Locking {
    BATON,
    BATON_FENCED,
    REDISSON_ASPECT,
    LOCK4J,
    FOR_UPDATE;

    List<Class<?>> beans() {
        return switch (this) {
            case BATON, BATON_FENCED -> List.of(WithBaton.class, BatonAutoConfiguration.class);
            case REDISSON_ASPECT -> List.of(WithAspect.class, OrderedAspect.class, Client.class);
            case LOCK4J ->
                List.of(WithLock4j.class, RedissonLockExecutor.class, LockAutoConfiguration.class, Client.class);
            case FOR_UPDATE -> List.of(WithRowLock.class);
        };
    }

    interface Bank {
        /** Adds one, and returns when it had read the row, by {@link System#nanoTime}. */
        long deposit(long id, EntityManager entities);

        static long addOne(Account account) {
            account.balance++;
            return System.nanoTime();
        }
    }

    static class WithBaton implements Bank {
        @Override
        @DistributedLock(name = "account", key = "#id", maxWait = "1m")
        @Transactional
        public long deposit(long id, EntityManager entities) {
            return Bank.addOne(entities.find(Account.class, id));
        }
    }

    static class WithAspect implements Bank {
        @Override
        @Transactional
        public long deposit(long id, EntityManager entities) {
            return Bank.addOne(entities.find(Account.class, id));
        }
    }

    static class WithLock4j implements Bank {
        @Override
        @Lock4j(name = "account", keys = "#id", acquireTimeout = 60_000)
        @Transactional
        public long deposit(long id, EntityManager entities) {
            return Bank.addOne(entities.find(Account.class, id));
        }
    }

    static class WithRowLock implements Bank {
        @Override
        @Transactional
        public long deposit(long id, EntityManager entities) {
            return Bank.addOne(entities.find(Account.class, id, LockModeType.PESSIMISTIC_WRITE));
        }
    }

    /** Outside the transaction, with Redisson's watchdog on and no key expression to evaluate. */
    @Aspect
    @Order(0)
    record OrderedAspect(RedissonClient redisson) {
        @Around("execution(* dev.baton.bench.spring.Locking.WithAspect.deposit(..))")
        Object lock(ProceedingJoinPoint call) throws Throwable {
            RLock lock = redisson.getLock("account:" + call.getArgs()[0]);
            if (!lock.tryLock(1, TimeUnit.MINUTES)) {
                throw new IllegalStateException("The lock stayed busy");
            }
            try {
                return call.proceed();
            } finally {
                lock.unlock();
            }
        }
    }

    static class Client {
        @Bean
        RedissonClient redisson(@Value("${spring.data.redis.url}") String uri) {
            Config config = new Config();
            config.useSingleServer().setAddress(uri);
            return Redisson.create(config);
        }
    }
}
