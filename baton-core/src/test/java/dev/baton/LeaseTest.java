package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.test.FaultProxy;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LeaseTest extends LockFixture {

    private final Baton baton = connect();
    private final NamedLock lock = baton.lock(NAME);

    @Test
    void leaseKnowsItsNameAndTokenWithoutAskingRedis() {
        try (Lease lease = lock.acquire(PATIENCE)) {
            long scripts = calls("evalsha");

            assertThat(lease.name()).isEqualTo(NAME);
            assertThat(lease.token(NAME)).isEqualTo(lease.token());
            assertThat(lease.isHeld()).isTrue();
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> lease.token("other"))
                    .withMessageContaining("'other'");
            assertThat(calls("evalsha")).isEqualTo(scripts);
        }
    }

    @Test
    void verifyRenews() {
        try (Lease lease = lock.acquire(PATIENCE)) {
            redis.command("PEXPIRE", key(NAME), "30000");

            lease.verify();

            assertThat(Long.parseLong(redis.command("PTTL", key(NAME)))).isGreaterThan(30_000);
        }
    }

    @Test
    void verifyIsNotAnsweredByARenewalThatLeftBeforeIt() {
        FaultProxy network = proxy();
        Lease lease = connect(network, LONG_LEASE).lock(NAME).acquire(PATIENCE);
        network.holdReplies();
        Thread.currentThread().interrupt();
        assertThatThrownBy(lease::verify).isInstanceOf(LockInterruptedException.class);
        assertThat(Thread.interrupted()).isTrue();
        await().until(() -> calls("pexpire") == 1);
        redis.flush();
        Thread verifier = Thread.currentThread();

        CompletableFuture<Void> healed = CompletableFuture.runAsync(
                () -> {
                    await().until(() -> verifier.getState() == Thread.State.TIMED_WAITING);
                    network.heal();
                },
                task -> new Thread(task).start());

        assertThatThrownBy(lease::verify).isInstanceOf(LockLostException.class);
        assertThatThrownBy(lease::close).isInstanceOf(LockLostException.class);
        get(healed);
    }

    @Test
    void anyThreadMayCloseAndClosingAgainLeavesTheNextHolderAlone() {
        Lease first = lock.acquire(PATIENCE);
        CompletableFuture<Lease> waiter = lock.acquireAsync(PATIENCE);

        Race.run(8, thread -> {
                    first.close();
                    return null;
                })
                .forEach(Outcome::get);

        try (Lease second = get(waiter)) {
            get(first.closeAsync());
            first.closeAfter(LONG_LEASE);
            second.verify();
            assertThat(isFree(lock)).isFalse();
        }
    }

    @Test
    void closedLeaseIsNotHeldCannotBeVerifiedAndIsNeverReportedLost() {
        Lease lease = lock.acquire(PATIENCE);
        CountDownLatch lost = lossOf(lease);

        lease.close();

        assertThat(places(NAME)).isZero();
        assertThat(lease.isHeld()).isFalse();
        assertThatThrownBy(lease::verify).isInstanceOf(LockLostException.class).hasMessageContaining("closed");
        assertThatThrownBy(lease::downgrade).isInstanceOf(LockLostException.class);
        holdsFor(Duration.ofMillis(200), () -> lost.getCount() == 1);
    }

    @Test
    void closeOnAnInterruptedThreadReleasesAndKeepsTheFlag() {
        Lease lease = lock.acquire(PATIENCE);
        Thread.currentThread().interrupt();

        lease.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(places(NAME)).isZero();
    }

    @Test
    void closeAsyncDoesNotWaitForRedis() {
        FaultProxy network = proxy();
        Lease lease = connect(network, LONG_LEASE).lock(NAME).acquire(PATIENCE);
        network.blackhole();

        CompletableFuture<Void> closed = lease.closeAsync();

        assertThat(lease.isHeld()).isFalse();
        assertThat(closed).isNotDone();
        network.heal();
        get(closed);
        assertThat(places(NAME)).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void closeAfterKeepsOutEvenAWaiterInTheSameProcess(Kind kind) {
        Lease lease = kind.of(baton).acquire(PATIENCE);
        CompletableFuture<Lease> waiter = kind.rival(baton).acquireAsync(PATIENCE);
        long start = System.nanoTime();

        lease.closeAfter(Duration.ofMillis(600));

        assertThat(lease.isHeld()).isFalse();
        get(waiter).close();
        assertThat(since(start)).isGreaterThan(Duration.ofMillis(590));
    }

    @Test
    void closeAfterReturnsAtOnceAndSetsTheDeadlineInRedis() {
        lock.acquire(PATIENCE).closeAfter(Duration.ofHours(1));

        assertThat(Duration.ofMillis(Long.parseLong(redis.command("PTTL", key(NAME)))))
                .isBetween(Duration.ofMinutes(59), Duration.ofMinutes(61));
        redis.flush();
    }

    @Test
    void negativeDelayIsRefusedAndLeavesTheLeaseOpen() {
        try (Lease lease = lock.acquire(PATIENCE)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> lease.closeAfter(Duration.ofMillis(-1)))
                    .withMessageContaining("delay must not be negative");
            assertThat(lease.isHeld()).isTrue();
        }
    }
}
