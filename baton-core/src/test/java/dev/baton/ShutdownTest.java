package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.test.FaultProxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class ShutdownTest extends LockFixture {

    @Test
    void waitersFailAtOnceWhileAnOpenLeaseIsRenewedUntilItCloses() {
        NamedLock rival = connect().lock(NAME);
        Baton baton = connect(builder -> builder.lease(SHORT_LEASE).shutdownTimeout(LONG_LEASE));
        Lease lease = baton.lock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> local = baton.lock(NAME).acquireAsync(LONG_LEASE);
        CompletableFuture<Lease> inRedis = enqueue(baton.fairLock(NAME));

        CompletableFuture<Void> closing = CompletableFuture.runAsync(baton::close, task -> new Thread(task).start());

        assertThatThrownBy(() -> get(local)).isInstanceOf(LockUnavailableException.class);
        assertThatThrownBy(() -> get(inRedis)).isInstanceOf(LockUnavailableException.class);
        holdsFor(SHORT_LEASE.plusSeconds(1), () -> lease.isHeld() && !isFree(rival) && !closing.isDone());
        lease.close();
        get(closing);
        assertThat(isFree(rival)).isTrue();
    }

    @Test
    void leaseStillOpenAtTheTimeoutIsReportedLostAndNeverReleased() {
        Baton baton = connectUnchecked(builder -> builder.shutdownTimeout(Duration.ofMillis(100)));
        Lease lease = baton.lock(NAME).acquire(PATIENCE);
        CountDownLatch lost = lossOf(lease);

        baton.close();

        await(lost);
        assertThat(lease.isHeld()).isFalse();
        assertThat(places(NAME)).isOne();
        assertThatThrownBy(lease::close).isInstanceOf(LockLostException.class).hasMessageContaining("Baton was closed");
        redis.flush();
    }

    @Test
    void leaseClosedInTimeIsNotReportedLostWhileItsReleaseIsOnItsWay() {
        FaultProxy network = proxy();
        Baton baton = connectUnchecked(builder -> builder.uri(network.uri()));
        Lease lease = baton.lock(NAME).acquire(PATIENCE);
        CountDownLatch lost = lossOf(lease);
        network.holdReplies();
        CompletableFuture<Void> closed = lease.closeAsync();

        baton.close();

        get(closed);
        holdsFor(Duration.ofMillis(200), () -> lost.getCount() == 1);
    }

    @Test
    void grantOnItsWayToAWaiterIsReleasedBeforeDisconnecting() {
        FaultProxy network = proxy();
        Baton baton = connect(network, LONG_LEASE);
        baton.lock(NAME).acquire(PATIENCE).close();
        network.holdReplies();
        CompletableFuture<Lease> waiter = enqueue(baton.lock(NAME));
        CompletableFuture<Lease> healed = waiter.whenComplete((lease, failure) -> network.heal());

        baton.close();

        assertThatThrownBy(() -> get(healed)).isInstanceOf(LockUnavailableException.class);
        await().until(() -> places(NAME) == 0);
    }

    @Test
    void closedBatonRefusesEveryFormOfAcquireAndKeepsNoConnection() {
        FaultProxy network = proxy();
        Baton baton = connect(network, LONG_LEASE);
        NamedLock lock = baton.lock(NAME);

        baton.close();
        baton.close();

        assertThatThrownBy(() -> lock.tryAcquire(LONG_LEASE))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("Baton is closed");
        assertThatThrownBy(() -> get(lock.acquireAsync(LONG_LEASE))).isInstanceOf(LockUnavailableException.class);
        assertThatThrownBy(lock.asJavaLock()::lock).isInstanceOf(LockUnavailableException.class);
        await().until(() -> network.connections() == 0);
    }
}
