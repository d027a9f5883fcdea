package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.baton.spi.ScopedLock;
import dev.baton.test.FaultProxy;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NamedLockTest extends LockFixture {

    private static final Duration A_WHILE = Duration.ofMillis(1500);

    private final Baton baton = connect();
    private final NamedLock lock = baton.lock(NAME);

    @Test
    void busyErrorSaysWhoHoldsForHowLongAndHowManyWait() {
        ScopedLock billing =
                (ScopedLock) connect(builder -> builder.application("billing")).lock(NAME);
        long start = System.nanoTime();
        Lease holder = billing.labelled("Invoices.send").acquire(PATIENCE);
        CompletableFuture<Lease> inRedis = enqueue(baton.fairLock(NAME));
        CompletableFuture<Lease> inProcess = enqueue(lock);

        LockBusyException busy = catchThrowableOfType(LockBusyException.class, () -> lock.acquire(A_WHILE));

        assertThat(busy.lockName()).isEqualTo(NAME);
        assertThat(busy.holder())
                .startsWith("billing@")
                .endsWith(":" + ProcessHandle.current().pid() + " Invoices.send");
        assertThat(busy.heldFor())
                .isBetween(A_WHILE.minusMillis(1000), since(start).plusMillis(10));
        assertThat(busy.waiters()).isEqualTo(2);
        assertThat(busy).hasMessageContainingAll("'job'", busy.holder(), "2 more waiting");
        assertThat(busy.getStackTrace()).anyMatch(frame -> frame.getClassName().equals(NamedLockTest.class.getName()));
        holder.close();
        get(inRedis).close();
        get(inProcess).close();
    }

    @Test
    void holderOnAnUnnamedThreadIsDescribedByItsId() {
        FutureTask<Lease> acquire = new FutureTask<>(() -> lock.acquire(PATIENCE));
        Thread unnamed = new Thread(acquire, "");
        unnamed.start();
        Lease holder = get(acquire);

        assertThatThrownBy(() -> lock.acquire(NO_WAIT)).hasMessageContaining("thread #" + unnamed.getId());
        holder.close();
    }

    @ParameterizedTest
    @EnumSource
    void waitOfZeroMakesOneAttemptAndTakesNoPlace(Kind kind) {
        Lease holder = kind.rival(baton).acquire(PATIENCE);
        NamedLock busy = kind.of(baton);

        assertThat(busy.tryAcquire(NO_WAIT)).isEmpty();
        assertThatThrownBy(() -> get(busy.acquireAsync(NO_WAIT))).isInstanceOf(LockBusyException.class);
        assertThatThrownBy(() -> busy.call(NO_WAIT, () -> "ran")).isInstanceOf(LockBusyException.class);

        assertThat(places(NAME)).isOne();
        holder.close();
        assertThat(isFree(busy)).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void waiterThatTimesOutWaitedInFullAndGivesUpItsPlace(Kind kind) {
        Lease holder = kind.rival(connect()).acquire(PATIENCE);
        long start = System.nanoTime();

        assertThat(kind.of(baton).tryAcquire(A_WHILE)).isEmpty();

        assertThat(since(start)).isGreaterThanOrEqualTo(A_WHILE);
        await().until(() -> places(NAME) == 1);
        holder.close();
    }

    @Test
    void acquireNeverReentersEvenInsideAScope() {
        lock.call(PATIENCE, () -> {
            assertThatThrownBy(() -> lock.acquire(Duration.ofMillis(50)))
                    .isInstanceOf(LockBusyException.class)
                    .hasMessageContaining(Thread.currentThread().getName());
            return assertThatThrownBy(() -> get(lock.acquireAsync(Duration.ofMillis(50))))
                    .isInstanceOf(LockBusyException.class);
        });
    }

    @Test
    void scopedCallDoesNotReenterAnUnscopedLease() {
        Lease lease = lock.acquire(PATIENCE);

        assertThatThrownBy(() -> lock.call(NO_WAIT, () -> "ran")).isInstanceOf(LockBusyException.class);
        lease.close();
    }

    @Test
    void waitMayBeEndless() {
        Duration forever = ChronoUnit.FOREVER.getDuration();
        Lease first = lock.acquire(forever);
        CompletableFuture<Lease> second = lock.acquireAsync(forever);
        holdsFor(Duration.ofMillis(100), () -> !second.isDone());

        first.close();

        get(second).close();
    }

    @Test
    void interruptEndsTheWaitKeepsTheFlagAndGivesUpThePlace() {
        Lease holder = connect().lock(NAME).acquire(PATIENCE);
        FutureTask<Boolean> flag = new FutureTask<>(() -> {
            assertThatThrownBy(() -> lock.acquire(LONG_LEASE)).isInstanceOf(LockInterruptedException.class);
            return Thread.currentThread().isInterrupted();
        });
        Thread waiter = new Thread(flag);
        waiter.start();
        await().until(() -> places(NAME) == 2);

        waiter.interrupt();

        assertThat(get(flag)).isTrue();
        await().until(() -> places(NAME) == 1);
        holder.close();
    }

    @Test
    void interruptedThreadTakesNoLock() {
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> lock.tryAcquire(PATIENCE)).isInstanceOf(LockInterruptedException.class);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(redis.keys("*")).isEmpty();
    }

    @Test
    void cancellingOrCompletingTheFutureWithdrawsTheRequest() {
        Lease holder = lock.acquire(PATIENCE);
        CompletableFuture<Lease> cancelled = enqueue(baton.fairLock(NAME));
        CompletableFuture<Lease> completed = enqueue(baton.fairLock(NAME));

        cancelled.cancel(false);
        completed.completeExceptionally(new IllegalStateException("no longer needed"));

        await().until(() -> places(NAME) == 1);
        holder.close();
    }

    @Test
    void futureCancelledBetweenGrantAndDeliveryReleasesTheLock() throws InterruptedException {
        BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
        CompletableFuture<Lease> lease =
                connect(builder -> builder.executor(tasks::add)).lock(NAME).acquireAsync(PATIENCE);
        Runnable delivery = tasks.take();
        assertThat(places(NAME)).isOne();

        assertThat(lease.cancel(false)).isTrue();
        delivery.run();

        await().until(() -> places(NAME) == 0);
    }

    @Test
    void dependentStagesRunOffTheIoThreadAndMayBlock() {
        Lease holder = lock.acquire(PATIENCE);
        CompletableFuture<String> thread = enqueue(baton.fairLock(NAME)).thenApply(lease -> {
            lease.verify();
            lease.close();
            return Thread.currentThread().getName();
        });

        holder.close();

        await().until(thread::isDone); // Blocking on the future could run its stage on this thread.
        assertThat(get(thread)).startsWith("baton-callback");
    }

    @Test
    void moreDependentStagesThanThreadsMayWaitForOtherFutures() {
        Lease writer = lock.acquire(PATIENCE);
        CompletableFuture<?>[] readers = new CompletableFuture<?>[50];
        Arrays.setAll(
                readers,
                i -> baton.readLock(NAME)
                        .acquireAsync(LONG_LEASE)
                        .thenAccept(lease -> lease.closeAsync().join()));
        await().until(() -> places(NAME) == readers.length + 1);

        writer.close();

        await().until(CompletableFuture.allOf(readers)::isDone);
        assertThat(readers).noneMatch(CompletableFuture::isCompletedExceptionally);
    }

    @Test
    void aRequestDoesNotWaitForTheReplyToAnothersName() {
        FaultProxy network = proxy();
        Baton distant = connect(network, LONG_LEASE);
        tokenOfOneHold(distant.lock(NAME));
        network.holdReplies();

        CompletableFuture<Lease> first = enqueue(distant.lock(NAME));
        CompletableFuture<Lease> second = distant.lock("other").acquireAsync(LONG_LEASE);

        await().atMost(PATIENCE.dividedBy(2)).until(() -> places("other") == 1);
        assertThat(first).isNotDone();
        network.heal();
        get(first).close();
        get(second).close();
    }

    @Test
    void executorThatRefusesStrandsNoFuture() {
        Baton refused = connect(builder -> builder.executor(task -> {
            throw new RejectedExecutionException("shut down");
        }));

        get(get(refused.lock(NAME).acquireAsync(PATIENCE)).closeAsync());

        assertThat(places(NAME)).isZero();
    }
}
