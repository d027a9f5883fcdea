package dev.baton;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.spi.LockScope;
import dev.baton.spi.ScopeHooks;
import dev.baton.test.Race;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The forms that bind a lease to a thread: {@code call} and {@code asJavaLock}. */
@SuppressWarnings("LockNotBeforeTry") // Where each unlock stands is what these tests are about.
class ScopeTest extends LockFixture {

    private final Baton baton = connect();
    private final NamedLock lock = baton.lock(NAME);

    @AfterEach
    void noScopeStaysOnTheThread() {
        assertThatIllegalStateException().isThrownBy(Lease::current).withMessageContaining("No lock is held");
    }

    @Test
    void callReturnsTheBodysValueOrThrowsItsCheckedExceptionAndReleases() {
        IOException own = new IOException("disk full");

        assertThat(lock.call(PATIENCE, () -> isFree(lock))).isFalse();
        assertThatThrownBy(() -> lock.call(NO_WAIT, () -> {
                    throw own;
                }))
                .isSameAs(own)
                .hasNoSuppressedExceptions();

        assertThat(places(NAME)).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void nestedCallReentersWithTheSameTokenAndOnlyTheOutermostReleases(Kind kind) {
        kind.of(baton).call(PATIENCE, () -> {
            long inner = kind.of(baton).call(NO_WAIT, () -> Lease.current().token(NAME));

            assertThat(inner).isEqualTo(Lease.current().token(NAME));
            return assertThat(isFree(kind.rival(baton))).isFalse();
        });

        assertThat(isFree(kind.rival(baton))).isTrue();
    }

    @Test
    void currentLeaseIsTheInnermost() {
        List<String> names = lock.call(
                PATIENCE,
                () -> List.of(
                        baton.lock("inner").call(PATIENCE, () -> Lease.current().name()),
                        Lease.current().name()));

        assertThat(names).containsExactly("inner", NAME);
    }

    @Test
    void neitherAnotherThreadNorAnotherBatonReenters() {
        NamedLock ofOtherBaton = connect().lock(NAME);

        lock.call(PATIENCE, () -> {
            assertThat(Race.run(() -> lock.call(NO_WAIT, () -> "ran")).get(0).exception())
                    .isInstanceOf(LockBusyException.class);
            return assertThatThrownBy(() -> ofOtherBaton.call(NO_WAIT, () -> "ran"))
                    .isInstanceOf(LockBusyException.class);
        });
    }

    @Test
    void upgradingAReadLockThrowsAtOnce() {
        baton.readLock(NAME).call(PATIENCE, () -> {
            assertThatIllegalStateException()
                    .isThrownBy(() -> lock.call(LONG_LEASE, () -> "ran"))
                    .withMessageContaining("cannot upgrade");
            return assertThat(Lease.current().isHeld()).isTrue();
        });
    }

    @Test
    void writerMayReadAndStaysExclusive() {
        NamedLock read = baton.readLock(NAME);

        lock.call(PATIENCE, () -> {
            assertThat(read.call(NO_WAIT, () -> isFree(read))).isFalse();
            return assertThat(isFree(read)).isFalse();
        });
    }

    @Test
    void permitHolderCannotReenterAsAnotherKind() {
        baton.semaphore(NAME, 2)
                .call(
                        PATIENCE,
                        () -> assertThatIllegalStateException()
                                .isThrownBy(() -> lock.call(NO_WAIT, () -> "ran"))
                                .withMessageContaining("semaphore of 2 permits"));
    }

    @Test
    void javaLockCountsItsHoldsAcrossViews() throws InterruptedException {
        lock.asJavaLock().lock();
        lock.asJavaLock().lockInterruptibly();
        assertThat(baton.fairLock(NAME).asJavaLock().tryLock()).isTrue();
        long token = Lease.current().token();
        assertThat(lock.call(NO_WAIT, () -> Lease.current().token())).isEqualTo(token);

        lock.asJavaLock().unlock();
        lock.asJavaLock().unlock();
        assertThat(isFree(lock)).isFalse();
        lock.asJavaLock().unlock();

        assertThat(isFree(lock)).isTrue();
        assertThatThrownBy(lock.asJavaLock()::unlock).isInstanceOf(IllegalMonitorStateException.class);
    }

    @Test
    void javaLockBelongsToItsThread() {
        Lock view = lock.asJavaLock();
        view.lock();

        assertThat(Race.run(() -> {
                            assertThatThrownBy(view::unlock).isInstanceOf(IllegalMonitorStateException.class);
                            return view.tryLock() || view.tryLock(20, MILLISECONDS) || view.tryLock(-1, MILLISECONDS);
                        })
                        .get(0)
                        .get())
                .isFalse();

        view.unlock();
        assertThatThrownBy(view::newCondition).isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void unlockCannotEndACall() {
        lock.call(
                PATIENCE,
                () -> assertThatThrownBy(lock.asJavaLock()::unlock).isInstanceOf(IllegalMonitorStateException.class));
    }

    @Test
    void javaLocksMayBeUnlockedInAnyOrder() {
        Lock first = lock.asJavaLock();
        Lock second = baton.lock("next").asJavaLock();
        first.lock();
        second.lock();

        first.unlock();

        assertThat(redis.keys("*:lock:*")).containsExactly(key("next"));
        second.unlock();
    }

    @Test
    void javaLockTreatsInterruptsAsTheJdkDoes() {
        Lock view = lock.asJavaLock();
        Thread.currentThread().interrupt();

        view.lock();
        view.unlock();

        assertThatThrownBy(view::lockInterruptibly).isInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isFalse();
        assertThat(places(NAME)).isZero();
    }

    @Test
    void unlockingTheWriteViewUnderTheReadViewDowngrades() {
        NamedLock read = baton.readLock(NAME);
        lock.asJavaLock().lock();
        read.asJavaLock().lock();
        Thread.currentThread().interrupt();

        lock.asJavaLock().unlock();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(isFree(read)).isTrue();
        assertThat(isFree(lock)).isFalse();
        assertThatIllegalStateException().isThrownBy(lock.asJavaLock()::lock);
        read.asJavaLock().unlock();
    }

    @Test
    void hooksSurroundAnAcquisitionButNotAReentry() {
        List<String> steps = new ArrayList<>();
        NamedLock hooked = lockWith(new ScopeHooks() {
            @Override
            public void beforeAcquire(String lockName) {
                steps.add("before, places " + places(lockName));
            }

            @Override
            public void afterAcquire(LockScope scope) {
                steps.add("after " + scope.exclusiveTokens().keySet());
            }

            @Override
            public void release(LockScope scope) {
                steps.add("release");
                scope.close();
            }
        });

        hooked.call(PATIENCE, () -> hooked.call(NO_WAIT, () -> steps.add("body")));

        assertThat(steps).containsExactly("before, places 0", "after [job]", "body", "release");
    }

    @Test
    void hookThatRefusesSkipsTheBodyAndReleases() {
        NamedLock hooked = lockWith(new ScopeHooks() {
            @Override
            public void afterAcquire(LockScope scope) {
                throw new IllegalStateException("refused");
            }
        });

        assertThatThrownBy(() -> hooked.call(PATIENCE, () -> "ran")).hasMessage("refused");

        assertThat(places(NAME)).isZero();
    }

    private NamedLock lockWith(ScopeHooks hooks) {
        return connect(builder -> builder.scopeHooks(() -> hooks)).lock(NAME);
    }
}
