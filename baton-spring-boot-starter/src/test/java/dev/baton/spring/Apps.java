package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.LockLostException;
import dev.baton.spring.internal.config.BatonAutoConfiguration;
import dev.baton.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.Configurations;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** Small applications on one shared Redis, and a rival process to look at their locks from outside. */
final class Apps {

    static final Duration WAIT = Duration.ofSeconds(20);
    static final RedisServer REDIS = RedisServer.start();
    static final Baton RIVAL = Baton.connect(REDIS.uri());

    private Apps() {}

    static AnnotationConfigApplicationContext start(Class<?>... beans) {
        return start(List.of(), beans);
    }

    static AnnotationConfigApplicationContext start(List<String> properties, Class<?>... beans) {
        AnnotationConfigApplicationContext context = prepare(properties, List.of(), beans);
        context.refresh();
        return context;
    }

    static AnnotationConfigApplicationContext prepare(
            List<String> properties, List<Class<?>> autoConfigurations, Class<?>... beans) {
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        TestPropertyValues.of("spring.data.redis.host=127.0.0.1", "spring.data.redis.port=" + REDIS.port())
                .and(properties)
                .applyTo(context);
        Stream.of(beans).forEach(context::register);
        Stream.of(Configurations.getClasses(AutoConfigurations.of(autoConfigurations.toArray(Class<?>[]::new))))
                .forEach(context::register);
        context.register(BatonAutoConfiguration.class);
        return context;
    }

    /** Tells whether another process is kept out of this name right now. */
    static boolean isLocked(String name) {
        Optional<Lease> lease = RIVAL.lock(name).tryAcquire(Duration.ZERO);
        lease.ifPresent(Lease::close);
        return lease.isEmpty();
    }

    /** Runs the work on a new thread. */
    static <T> CompletableFuture<T> elsewhere(Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            try {
                result.complete(work.call());
            } catch (Throwable e) {
                result.completeExceptionally(e);
            }
        });
        thread.setDaemon(true);
        thread.start();
        return result;
    }

    static void pass(CountDownLatch gate) {
        try {
            if (!gate.await(WAIT.toSeconds(), TimeUnit.SECONDS)) {
                throw new AssertionError("The gate never opened");
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Empties Redis, and lets the lease find out. */
    static void loseLease(Lease lease) {
        REDIS.flush();
        assertThatThrownBy(lease::verify).isInstanceOf(LockLostException.class);
    }
}
