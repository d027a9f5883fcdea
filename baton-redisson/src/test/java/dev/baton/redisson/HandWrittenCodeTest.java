package dev.baton.redisson;

import static dev.baton.redisson.Clients.BATON;
import static dev.baton.redisson.Clients.CLIENT;
import static dev.baton.redisson.Clients.OLD_CODE;
import static dev.baton.redisson.Clients.REDIS;
import static dev.baton.redisson.Clients.WAIT;
import static dev.baton.redisson.Clients.await;
import static dev.baton.redisson.Clients.awaitSubscriber;
import static dev.baton.redisson.Clients.isFree;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.LockBusyException;
import dev.baton.LockLostException;
import dev.baton.NamedLock;
import dev.baton.spi.LockMode;
import dev.baton.spi.LockRequest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.redisson.api.RLock;
import org.redisson.api.RPermitExpirableSemaphore;

/** Baton beside code that calls Redisson directly. */
class HandWrittenCodeTest {

    final String name = Clients.newName();

    static Stream<Arguments> conflicts() {
        return Stream.of("lock", "fair", "read")
                .flatMap(ours -> Stream.of("lock", "fair", "write", "read")
                        .filter(theirs -> !(ours.equals("read") && theirs.equals("read")))
                        .map(theirs -> Arguments.of(ours, theirs)));
    }

    @ParameterizedTest
    @MethodSource("conflicts")
    void batonKeepsOldCodeOutAndWakesIt(String ours, String theirs) throws Exception {
        Lease lease = batonLock(ours).acquire(WAIT);
        RLock old = oldLock(theirs);
        assertThat(old.tryLock()).isFalse();
        var waiter = old.tryLockAsync(40, -1, SECONDS, 7);
        awaitSubscriber(name);
        assertThat(waiter.isDone()).isFalse();

        lease.close();

        assertThat(waiter.get(20, SECONDS)).isTrue();
        old.unlockAsync(7).get();
    }

    @ParameterizedTest
    @MethodSource("conflicts")
    void oldCodeKeepsBatonOutUntilItUnlocks(String ours, String theirs) throws Exception {
        RLock old = oldLock(theirs);
        assertThat(old.tryLock()).isTrue();
        assertThatThrownBy(() -> batonLock(ours).acquire(Duration.ZERO))
                .isInstanceOf(LockBusyException.class)
                .hasMessageContaining("Redisson code outside Baton");
        CompletableFuture<Lease> waiter = batonLock(ours).acquireAsync(Duration.ofSeconds(40));
        awaitSubscriber(name);
        assertThat(waiter).isNotDone();

        old.unlock();

        waiter.get(20, SECONDS).close();
        assertThat(old.isLocked()).isFalse();
    }

    @Test
    void oldCodeEntersWhenADelayedReleaseEnds() throws Exception {
        Lease lease = BATON.lock(name).acquire(WAIT);
        var waiter = oldLock("lock").tryLockAsync(40, -1, SECONDS, 7);
        awaitSubscriber(name);

        lease.closeAfter(Duration.ofMillis(200));

        assertThat(waiter.get(20, SECONDS)).isTrue();
    }

    @Test
    void aFairWaiterThatGaveUpDoesNotHoldUpTheQueue() throws Exception {
        Lease holder = BATON.fairLock(name).acquire(WAIT);
        CompletableFuture<Lease> impatient = BATON.fairLock(name).acquireAsync(Duration.ofHours(1));
        awaitSubscriber(name);
        var waiter = oldLock("fair").tryLockAsync(40, -1, SECONDS, 7);
        String queue = "redisson_lock_queue:{" + name + "}";
        await().until(() -> REDIS.command("LLEN", queue).equals("2"));

        impatient.cancel(true);

        await().until(() -> REDIS.command("LLEN", queue).equals("1"));
        holder.close();
        assertThat(waiter.get(20, SECONDS)).isTrue();
    }

    /** The reason why readers do not enter through {@code RReadWriteLock}. */
    @Test
    void redissonsOwnReadLockIgnoresAHeldRLock() {
        CLIENT.getLock(name).lock(60, SECONDS);

        assertThat(oldLock("read").tryLock()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{tag}:", "주문 "})
    void readersOfBothKindsOverlapAndOutliveEachOther(String prefix) {
        RLock old = OLD_CODE.getReadWriteLock(prefix + name).readLock();
        Lease first = BATON.readLock(prefix + name).acquire(WAIT);
        assertThat(old.tryLock()).isTrue();
        first.close();
        assertThat(isFree(BATON.lock(prefix + name))).isFalse();

        try (Lease second = BATON.readLock(prefix + name).acquire(Duration.ZERO)) {
            old.unlock();
            second.verify();
            assertThat(isFree(BATON.lock(prefix + name))).isFalse();
        }
        assertThat(isFree(BATON.lock(prefix + name))).isTrue();
    }

    @Test
    void aReadWriteLockThatSlipsInBeforeTheConfirmationKeepsItsLock() throws Exception {
        var request = new LockRequest(name, LockMode.EXCLUSIVE, 0, 0, "test");
        Grip grip = new LockGrip(CLIENT, name, new LockScript(CLIENT, name, 60_000), request, "test");
        assertThat(grip.take(0).get()).isTrue();
        RLock old = oldLock("write");
        assertThat(old.tryLock()).isTrue();

        assertThat(grip.confirm(false, Grip.FROM_CLOCK).get()).isEqualTo(Grip.GONE);
        grip.leave(0).get();

        assertThat(old.isHeldByCurrentThread()).isTrue();
        old.unlock();
        assertThat(isFree(BATON.lock(name))).isTrue();
    }

    @Test
    void aLeaseIsNoThreadsLockEvenOnTheSameClient() {
        try (Lease lease = BATON.lock(name).acquire(WAIT)) {
            assertThat(CLIENT.getLock(name).isLocked()).isTrue();
            assertThat(CLIENT.getLock(name).tryLock()).isFalse();
            assertThatThrownBy(CLIENT.getLock(name)::unlock).isInstanceOf(IllegalMonitorStateException.class);
            lease.verify();
        }
    }

    @Test
    void forceUnlockIsALossAndTheLateCloseSparesTheNextHolder() {
        Lease lease = BATON.lock(name).acquire(WAIT);
        RLock old = oldLock("lock");
        old.forceUnlock();
        assertThat(old.tryLock()).isTrue();

        assertThatThrownBy(lease::verify).isInstanceOf(LockLostException.class);
        assertThatThrownBy(lease::close).isInstanceOf(LockLostException.class);

        await().during(Duration.ofMillis(200))
                .until(() -> REDIS.command("HLEN", name).equals("1"));
        old.unlock();
    }

    @Test
    void permitsAreSharedWithTheExpirableSemaphore() throws Exception {
        RPermitExpirableSemaphore old = OLD_CODE.getPermitExpirableSemaphore(name);
        old.trySetPermits(2);
        String permit = old.acquire();
        try (Lease lease = BATON.semaphore(name, 2).acquire(WAIT)) {
            assertThat(old.availablePermits()).isZero();
            assertThat(isFree(BATON.semaphore(name, 2))).isFalse();
            old.release(permit);
            assertThat(Clients.tokenOf(BATON.semaphore(name, 2))).isGreaterThan(lease.token());
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> BATON.semaphore(name, 3).acquire(WAIT))
                .withMessageContaining("has 2 permits");
        old.setPermits(3);
        assertThat(isFree(BATON.semaphore(name, 3))).isTrue();
    }

    @Test
    void namesAreMappedToTheOldOnes() {
        try (Baton baton = Baton.builder()
                .engine(RedissonEngines.redisson(CLIENT, each -> each.equals(name) ? "LOCK:" + each : " "))
                .build()) {
            try (Lease lease = baton.lock(name).acquire(WAIT)) {
                assertThat(lease.name()).isEqualTo(name);
                assertThat(OLD_CODE.getLock("LOCK:" + name).tryLock()).isFalse();
            }
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> baton.lock("other").acquire(WAIT))
                    .withMessageContaining("'other' is mapped to no Redisson name");
        }
    }

    private NamedLock batonLock(String kind) {
        return Clients.lock(BATON, kind, name);
    }

    private RLock oldLock(String kind) {
        return switch (kind) {
            case "lock" -> OLD_CODE.getLock(name);
            case "fair" -> OLD_CODE.getFairLock(name);
            case "write" -> OLD_CODE.getReadWriteLock(name).writeLock();
            default -> OLD_CODE.getReadWriteLock(name).readLock();
        };
    }
}
