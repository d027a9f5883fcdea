package dev.baton.spring;

import static dev.baton.spring.Apps.REDIS;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.concurrent.TimeUnit;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** The control: the usual hand-written aspect. It has no order, so it runs inside the transaction. */
@Aspect
class RedissonRecipe implements AutoCloseable {

    @Retention(RetentionPolicy.RUNTIME)
    @interface Locked {}

    private RedissonClient redisson;

    @Around("@annotation(dev.baton.spring.RedissonRecipe.Locked)")
    Object lock(ProceedingJoinPoint call) throws Throwable {
        RLock lock = client().getLock("recipe:" + call.getArgs()[0]);
        if (!lock.tryLock(5, 5, TimeUnit.SECONDS)) {
            throw new IllegalStateException("busy");
        }
        try {
            return call.proceed();
        } finally {
            lock.unlock();
        }
    }

    private synchronized RedissonClient client() {
        if (redisson == null) {
            Config config = new Config();
            config.useSingleServer().setAddress(REDIS.uri());
            redisson = Redisson.create(config);
        }
        return redisson;
    }

    @Override
    public synchronized void close() {
        if (redisson != null) {
            redisson.shutdown(0, 5, TimeUnit.SECONDS);
        }
    }
}
