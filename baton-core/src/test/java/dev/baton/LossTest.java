package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.test.FaultProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LossTest extends LockFixture {

    @ParameterizedTest
    @EnumSource
    void holderThatIsCutOffIsToldBeforeAnyoneElseEnters(Kind kind) {
        FaultProxy network = proxy();
        NamedLock rival = kind.rival(connect());
        Lease lease = kind.of(connect(network, Duration.ofSeconds(3))).acquire(PATIENCE);
        CountDownLatch lost = lossOf(lease);
        // The signal is read first, since asking isHeld() would itself raise it.
        CompletableFuture<List<Boolean>> toldOnEntry = enqueue(rival).thenApply(next -> {
            try (next) {
                return List.of(lost.getCount() == 0, !lease.isHeld());
            }
        });

        network.blackhole();

        assertThat(get(toldOnEntry)).containsExactly(true, true);
        network.disconnect();
        network.heal();
        assertThatThrownBy(lease::close).isInstanceOf(LockLostException.class);
    }

    @ParameterizedTest
    @EnumSource
    void renewalReportsDataLossWithoutBeingAsked(Kind kind) {
        Lease lease = kind.of(connect(builder -> builder.lease(SHORT_LEASE))).acquire(PATIENCE);
        CountDownLatch lost = lossOf(lease);

        redis.flush();

        await(lost);
        assertThat(lease.isHeld()).isFalse();
        assertThat(places(NAME)).as("holds that renewal created").isZero();
        assertThatThrownBy(lease::verify).isInstanceOf(LockLostException.class);
        assertThatThrownBy(lease::close).isInstanceOf(LockLostException.class).hasMessageContaining(NAME);
        lease.close();
    }

    @ParameterizedTest
    @EnumSource
    void lateRenewalOrReleaseLeavesTheNewHolderUntouched(Kind kind) {
        Baton late = connect();
        Lease renewing = kind.of(late).acquire(PATIENCE);
        redis.flush();
        Lease releasing = kind.of(connect()).acquire(PATIENCE);
        redis.flush();

        try (Lease current = kind.rival(connect()).acquire(NO_WAIT)) {
            releasing.close();
            assertThatThrownBy(renewing::verify).isInstanceOf(LockLostException.class);
            assertThatThrownBy(renewing::close).isInstanceOf(LockLostException.class);

            current.verify();
            assertThat(isFree(kind.rival(late))).isFalse();
            assertThat(current.token()).isGreaterThan(releasing.token(NAME));
        }
    }

    @Test
    void nameTakenAgainAfterItsLeaseLapsedInAnOutageIsRenewedThroughout() {
        FaultProxy network = proxy();
        NamedLock rival = connect().lock(NAME);
        NamedLock lock = connect(network, SHORT_LEASE).lock(NAME);
        Lease lapsed = lock.acquire(PATIENCE);
        network.cut();
        await(lossOf(lapsed));
        network.heal();

        try (Lease again = lock.acquire(PATIENCE)) {
            assertThatThrownBy(lapsed::close).isInstanceOf(LockLostException.class);
            holdsFor(SHORT_LEASE.multipliedBy(2), () -> again.isHeld() && !lapsed.isHeld() && !isFree(rival));
        }
    }

    @Test
    void localWaitersDoNotWaitForALostHolderToClose() {
        NamedLock lock = connect().lock(NAME);
        Lease lost = lock.acquire(PATIENCE);
        CompletableFuture<Lease> waiter = lock.acquireAsync(LONG_LEASE);

        lose(lost);

        try (Lease next = get(waiter)) {
            assertThatThrownBy(lost::close).isInstanceOf(LockLostException.class);
            next.verify();
            assertThat(next.token()).isGreaterThan(lost.token());
        }
    }

    @Test
    void bodysExceptionArrivesWithTheLossSuppressedInIt() {
        NamedLock lock = connect().lock(NAME);
        IOException own = new IOException("disk full");

        assertThatThrownBy(() -> lock.call(PATIENCE, () -> {
                    lose(Lease.current());
                    throw own;
                }))
                .isSameAs(own);

        assertThat(own.getSuppressed()).singleElement().isInstanceOf(LockLostException.class);
    }

    @Test
    void bodyThatReturnsUnderALostLeaseFailsAndCannotReenter() {
        NamedLock lock = connect().lock(NAME);

        assertThatThrownBy(() -> lock.call(PATIENCE, () -> {
                    lose(Lease.current());
                    return assertThatThrownBy(() -> lock.call(LONG_LEASE, () -> "ran"))
                            .isInstanceOf(LockLostException.class);
                }))
                .isInstanceOfSatisfying(
                        LockLostException.class, e -> assertThat(e.lockName()).isEqualTo(NAME));
    }

    @ParameterizedTest
    @EnumSource(names = {"EXCLUSIVE", "ALL"})
    void everyCallbackRunsOnceOnASignalThreadWhateverTheOthersThrow(Kind kind) {
        Lease lease = kind.of(connect()).acquire(PATIENCE);
        AtomicInteger runs = new AtomicInteger();
        CompletableFuture<String> thread = new CompletableFuture<>();
        lease.onLost(() -> {
            throw new AssertionError("a callback's own failure");
        });
        lease.onLost(runs::incrementAndGet);
        lease.onLost(() -> thread.complete(Thread.currentThread().getName()));

        lose(lease);

        assertThat(get(thread)).startsWith("baton-signal");
        await(lossOf(lease));
        assertThatThrownBy(() -> get(lease.closeAsync())).isInstanceOf(LockLostException.class);
        await().until(() -> runs.get() > 0);
        holdsFor(Duration.ofMillis(200), () -> runs.get() == 1);
    }

    @Test
    void leaseThatIsNeverClosedIsNamedInOneWarningWithItsHolder() {
        Baton baton = connect(builder -> builder.holdWarning(Duration.ofMillis(100)));

        try (Lease lease = baton.lock("forgotten").acquire(PATIENCE)) {
            await().until(() -> !Warnings.about("forgotten").isEmpty());

            holdsFor(Duration.ofMillis(300), lease::isHeld);
            assertThat(Warnings.about("forgotten"))
                    .singleElement()
                    .asString()
                    .contains(Thread.currentThread().getName(), "never closed");
        }
    }

    @Test
    void maximumHoldEndsALeaseThatIsNeverClosedAndTellsItsHolderFirst() {
        NamedLock rival = connect().lock(NAME);
        Lease forgotten = connect(builder -> builder.maxHold(Duration.ofSeconds(1)))
                .lock(NAME)
                .acquire(PATIENCE);
        CountDownLatch lost = lossOf(forgotten);

        rival.acquire(PATIENCE).close();

        assertThat(lost.getCount()).isZero();
        assertThat(forgotten.isHeld()).isFalse();
        assertThatThrownBy(forgotten::close)
                .isInstanceOf(LockLostException.class)
                .hasMessageContaining("maximum hold of 1000 ms");
    }

    private void lose(Lease lease) {
        redis.flush();
        assertThatThrownBy(lease::verify).isInstanceOf(LockLostException.class);
    }
}
