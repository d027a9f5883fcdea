package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.test.FaultProxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NetworkFaultTest extends LockFixture {

    private static final Duration BRIEFLY = Duration.ofMillis(300);

    private final FaultProxy network = proxy();

    @ParameterizedTest
    @EnumSource
    void lostRepliesToAnAcquireAndAReleaseMakeOneHoldOneReleaseAndNoError(Kind kind) {
        NamedLock lock = kind.of(connect(network, LONG_LEASE));
        lock.acquire(PATIENCE).close(); // Loads the script, so that the reply to drop is a grant.
        long connections = connectionsEver();

        network.dropNextReply(key(NAME));
        Lease lease = lock.acquire(NO_WAIT);
        assertThat(places(NAME)).isOne();
        CompletableFuture<Lease> waiter = enqueue(kind.rival(connect()));
        network.dropNextReply(key(NAME));
        lease.close();

        try (Lease next = get(waiter)) {
            next.verify();
            assertThat(places(NAME)).isOne();
        }
        assertThat(connectionsEver() - connections)
                .as("the rival's two connections, and a new one per lost reply")
                .isGreaterThanOrEqualTo(4);
    }

    @Test
    void networkThatDropsDuringReleaseStopsRenewalAndFreesTheLockWithinOneLease() {
        NamedLock rival = connect().lock("dropped");
        Lease lease = connect(network, SHORT_LEASE).lock("dropped").acquire(PATIENCE);
        CountDownLatch lost = lossOf(lease);

        network.cut();
        lease.close();

        assertThat(Long.parseLong(redis.command("PTTL", key("dropped")))).isLessThanOrEqualTo(SHORT_LEASE.toMillis());
        rival.acquire(PATIENCE).close();
        assertThat(lost.getCount()).isOne();
        await().untilAsserted(() ->
                assertThat(Warnings.about("dropped")).singleElement().asString().contains("not released"));
    }

    @Test
    void releaseThatFailedIsRepeatedOnceTheNetworkIsBack() {
        Lease lease = connect(network, LONG_LEASE).lock(NAME).acquire(PATIENCE);
        network.cut();
        lease.close();
        assertThat(places(NAME)).isOne();

        network.heal();

        await().until(() -> places(NAME) == 0);
    }

    @Test
    void pushedGrantThatArrivesAfterItExpiredIsNotUsed() {
        NamedLock direct = connect().lock(NAME);
        Lease first = direct.acquire(PATIENCE);
        CompletableFuture<Lease> late = enqueue(connect(network, LONG_LEASE).lock(NAME));
        network.blackhole();
        first.close();
        assertThat(calls("publish")).isOne();
        Lease second = direct.acquire(PATIENCE);

        network.subscribers().heal();
        holdsFor(Duration.ofMillis(500), () -> !late.isDone());
        network.heal();
        await().until(() -> places(NAME) == 2);
        second.close();

        try (Lease third = get(late)) {
            assertThat(third.token()).isGreaterThan(second.token());
        }
    }

    @Test
    void grantThatArrivesAfterItsLeaseRanOutIsNotUsed() {
        NamedLock rival = connect().lock(NAME);
        NamedLock lock = connect(network, SHORT_LEASE).lock(NAME);
        lock.acquire(PATIENCE).close();
        network.holdReplies();
        CompletableFuture<Lease> late = enqueue(lock);
        network.blackhole();
        Lease second = rival.acquire(PATIENCE);

        network.heal();
        await().until(() -> places(NAME) == 2);

        assertThat(late).isNotDone();
        second.close();
        get(late).close();
    }

    @Test
    void grantIsPushedToAWaiterThatCannotAsk() {
        Lease holder = connect().lock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> waiter = enqueue(connect(network, LONG_LEASE).lock(NAME));
        network.commands().holdReplies();

        holder.close();

        Lease pushed = get(waiter);
        network.heal();
        assertThat(pushed.token()).isGreaterThan(holder.token());
        pushed.close();
    }

    @Test
    void waiterWhosePushIsLostEntersByItsHeartbeat() {
        Lease holder = connect().lock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> waiter = enqueue(connect(network, LONG_LEASE).lock(NAME));
        network.subscribers().blackhole();

        holder.close();

        try (Lease lease = get(waiter)) {
            network.heal();
            holdsFor(BRIEFLY, lease::isHeld); // The duplicate grant changes nothing.
            lease.verify();
        }
    }

    @Test
    void waitBoundsEveryFormOfAcquireWhenRedisIsSilent() {
        NamedLock lock = connect(network, LONG_LEASE).lock(NAME);
        network.blackhole();

        assertUnavailableSoon(() -> lock.acquire(BRIEFLY));
        assertUnavailableSoon(() -> lock.tryAcquire(BRIEFLY));
        assertUnavailableSoon(() -> get(lock.acquireAsync(BRIEFLY)));
        assertUnavailableSoon(() -> lock.call(BRIEFLY, () -> "ran"));

        network.heal();
    }

    @Test
    void commandTimeoutBoundsASingleAttemptVerifyAndCloseWhenRedisIsSilent() {
        Baton baton = connect(builder -> builder.uri(network.uri()).commandTimeout(Duration.ofSeconds(1)));
        Lease lease = baton.lock(NAME).acquire(PATIENCE);
        network.blackhole();

        assertUnavailableSoon(() -> baton.lock("other").acquire(NO_WAIT));
        assertUnavailableSoon(lease::verify);
        assertThat(lease.isHeld()).isTrue();
        long start = System.nanoTime();
        lease.close();

        assertThat(since(start)).isLessThan(PATIENCE.dividedBy(2));
        network.heal();
    }

    @Test
    void grantWhoseReplyComesAfterTheWaitIsReleased() {
        NamedLock lock = connect(network, LONG_LEASE).lock(NAME);
        lock.acquire(PATIENCE).close();
        network.holdReplies();

        assertUnavailableSoon(() -> lock.acquire(BRIEFLY));
        await().until(() -> places(NAME) == 1);
        network.heal();

        await().until(() -> places(NAME) == 0);
    }

    @Test
    void waiterThatLosesRedisMidwayIsUnavailableNotBusy() {
        Lease holder = connect().lock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> waiter =
                connect(network, LONG_LEASE).lock(NAME).acquireAsync(Duration.ofSeconds(4));
        await().until(() -> places(NAME) == 2);

        network.blackhole();

        assertThatThrownBy(() -> get(waiter)).isInstanceOf(LockUnavailableException.class);
        network.heal();
        holder.close();
    }

    @Test
    void holderAndWaiterRideOutABrokenConnection() {
        Lease holder = connect(network, LONG_LEASE).lock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> waiter = enqueue(connect(network, LONG_LEASE).lock(NAME));

        network.disconnect();

        holder.verify();
        assertThat(waiter).isNotDone();
        holder.close();
        get(waiter).close();
    }

    @Test
    void waiterEntersAfterRedisRestartsEmptyAndTheHolderIsTold() {
        Lease holder = connect().lock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> waiter = enqueue(connect().lock(NAME));

        redis.restart();

        try (Lease next = get(waiter)) {
            assertThat(next.token()).isGreaterThan(holder.token());
            assertThatThrownBy(holder::verify).isInstanceOf(LockLostException.class);
            assertThatThrownBy(holder::close).isInstanceOf(LockLostException.class);
        }
    }

    @Test
    @SuppressWarnings("LockNotBeforeTry") // A downgrade unlocks out of order.
    void unlockingTheWriteSideDoesNotFailWithRedisAndIsCaughtUpLater() {
        Baton baton = connect(builder -> builder.uri(network.uri()).commandTimeout(Duration.ofSeconds(1)));
        NamedLock otherReader = connect().readLock(NAME);
        baton.lock(NAME).asJavaLock().lock();
        baton.readLock(NAME).asJavaLock().lock();
        network.cut();

        baton.lock(NAME).asJavaLock().unlock();

        network.heal();
        otherReader.acquire(PATIENCE).close();
        baton.readLock(NAME).asJavaLock().unlock();
    }

    @Test
    void batonThatDoesNotFailFastWorksOnceRedisAppears() {
        network.cut();
        NamedLock lock =
                connect(builder -> builder.uri(network.uri()).failFast(false)).lock(NAME);
        assertThatThrownBy(() -> lock.acquire(NO_WAIT)).isInstanceOf(LockUnavailableException.class);
        CompletableFuture<Lease> waiter = lock.acquireAsync(LONG_LEASE);

        network.heal();

        get(waiter).close();
    }

    /** Soon is well before the fixture's command timeout, or the silence limit, could have ended the call. */
    private static void assertUnavailableSoon(ThrowingCallable call) {
        long start = System.nanoTime();
        assertThatThrownBy(call).isInstanceOf(LockUnavailableException.class);
        assertThat(since(start)).isBetween(BRIEFLY, PATIENCE.dividedBy(2));
    }

    private long connectionsEver() {
        return Long.parseLong(
                redis.command("INFO", "stats").replaceFirst("(?s).*total_connections_received:(\\d+).*", "$1"));
    }
}
