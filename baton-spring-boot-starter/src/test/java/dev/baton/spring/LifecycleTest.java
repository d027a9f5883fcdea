package dev.baton.spring;

import static dev.baton.spring.Apps.RIVAL;
import static dev.baton.spring.Apps.WAIT;
import static dev.baton.spring.Apps.elsewhere;
import static dev.baton.spring.Apps.isLocked;
import static dev.baton.spring.Apps.pass;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.baton.Lease;
import dev.baton.LockUnavailableException;
import dev.baton.spring.DistributedLock.WhenBusy;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.config.ScheduledTaskHolder;
import org.springframework.transaction.PlatformTransactionManager;

/** Scheduled jobs and shutdown. These tests mostly wait, so they do so side by side. */
@Execution(ExecutionMode.CONCURRENT)
class LifecycleTest {

    @EnableScheduling
    static class Job {
        static final List<Long> RUNS = new CopyOnWriteArrayList<>();

        @Scheduled(initialDelay = 1, timeUnit = TimeUnit.DAYS)
        @DistributedLock(name = "job", whenBusy = WhenBusy.SKIP, minHold = "4s")
        void run() {
            RUNS.add(Lease.current().token());
            LockSupport.parkNanos(10_000_000);
        }
    }

    static class Worker {
        @DistributedLock(name = "work", key = "#name", maxWait = "1m")
        boolean work(String name, Runnable body) {
            body.run();
            return Lease.current().isHeld();
        }
    }

    static class Database implements AutoCloseable {
        volatile boolean closed;

        @Bean
        PlatformTransactionManager transactionManager() {
            return new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
        }

        @Override
        public void close() {
            closed = true;
        }
    }

    static class LateExecutor {
        @Bean
        ThreadPoolTaskExecutor executor() {
            ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
            executor.setWaitForTasksToCompleteOnShutdown(true);
            executor.setAwaitTerminationSeconds(20);
            return executor;
        }
    }

    @Test
    void threeNodesThatFireUpToTwoSecondsApartRunAJobOncePerTick() throws InterruptedException {
        try (var first = Apps.start(Job.class);
                var second = Apps.start(Job.class);
                var third = Apps.start(Job.class)) {
            fire(first);
            first.close();
            for (var late : List.of(second, third)) {
                Thread.sleep(1000); // The clock skew under test.
                fire(late);
            }
            assertThat(Job.RUNS).hasSize(1);

            await().atMost(WAIT).until(() -> !isLocked("job"));
            Race.run(2, node -> fire(node == 0 ? second : third)).forEach(Outcome::get);
            assertThat(Job.RUNS).hasSize(2);
        }
    }

    @Test
    void closingWaitsForARunningBodyAndFailsWaiters() {
        var app = Apps.start(List.of("baton.lease=2s"), Worker.class, Database.class);
        Worker worker = app.getBean(Worker.class);
        Database database = app.getBean(Database.class);
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch finish = new CountDownLatch(1);
        var body = elsewhere(() -> worker.work("closing", () -> {
            entered.countDown();
            pass(finish);
        }));
        pass(entered);
        var waiter = elsewhere(() -> worker.work("closing", () -> {}));
        var closing = elsewhere(() -> {
            app.close();
            return true;
        });

        assertThatThrownBy(waiter::join).hasCauseInstanceOf(LockUnavailableException.class);
        assertThat(RIVAL.lock("work:closing").tryAcquire(Duration.ofSeconds(5))).isEmpty();
        assertThat(database.closed).isFalse();
        finish.countDown();
        assertThat(body).succeedsWithin(WAIT).isEqualTo(true);
        assertThat(closing).succeedsWithin(WAIT);
        assertThat(isLocked("work:closing")).isFalse();
    }

    @Test
    void tasksThatAnExecutorDrainsAtShutdownStillGetTheirLocks() throws Exception {
        Future<Boolean> task;
        try (var app = Apps.start(LateExecutor.class, Worker.class)) {
            Worker worker = app.getBean(Worker.class);
            ThreadPoolTaskExecutor executor = app.getBean(ThreadPoolTaskExecutor.class);
            task = executor.submit(() -> {
                await().atMost(WAIT).until(executor.getThreadPoolExecutor()::isShutdown);
                return worker.work("draining", () -> {});
            });
        }
        assertThat(task.get()).isTrue();
    }

    /** Runs what the scheduler would run. */
    private static boolean fire(ConfigurableApplicationContext node) {
        node.getBean(ScheduledTaskHolder.class)
                .getScheduledTasks()
                .forEach(task -> task.getTask().getRunnable().run());
        return true;
    }
}
