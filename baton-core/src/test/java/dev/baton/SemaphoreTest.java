package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SemaphoreTest extends LockFixture {

    private final Baton one = connect();
    private final Baton other = connect();

    @Test
    void admitsAsManyAsItHasPermitsAndThenOnePerReleaseInArrivalOrder() {
        Lease first = one.semaphore(NAME, 2).acquire(NO_WAIT);
        Lease second = other.semaphore(NAME, 2).acquire(NO_WAIT);
        CompletableFuture<Lease> third = enqueue(other.semaphore(NAME, 2));
        CompletableFuture<Lease> fourth = enqueue(one.semaphore(NAME, 2));

        second.close();
        get(third).verify();
        assertThat(fourth).isNotDone();
        first.close();

        assertThat(List.of(first, second, get(third), get(fourth)))
                .map(Lease::token)
                .isSorted()
                .doesNotHaveDuplicates();
        get(third).close();
        get(fourth).close();
    }

    @Test
    void racingCallersNeverExceedThePermits() {
        AtomicInteger inside = new AtomicInteger();

        Race.run(12, caller -> {
                    for (int round = 0; round < 20; round++) {
                        (caller % 2 == 0 ? one : other).semaphore(NAME, 3).call(LONG_LEASE, () -> {
                            assertThat(inside.incrementAndGet()).isLessThanOrEqualTo(3);
                            widenRace();
                            return inside.decrementAndGet();
                        });
                    }
                    return null;
                })
                .forEach(Outcome::get);
    }

    @Test
    void permitsAreRenewed() {
        NamedLock semaphore = connect(builder -> builder.lease(SHORT_LEASE)).semaphore(NAME, 2);

        try (Lease first = semaphore.acquire(PATIENCE);
                Lease second = semaphore.acquire(PATIENCE)) {
            holdsFor(SHORT_LEASE.plusSeconds(1), () -> first.isHeld() && second.isHeld() && !isFree(semaphore));
        }
    }

    @Test
    void anotherPermitCountOrKindIsAnErrorUntilTheNameIsIdle() {
        try (Lease permit = one.semaphore(NAME, 2).acquire(PATIENCE)) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> other.semaphore(NAME, 3).tryAcquire(PATIENCE))
                    .withMessageContainingAll("'job'", "of 2 permits", "of 3 permits");
            assertThatIllegalStateException().isThrownBy(() -> other.lock(NAME).acquire(PATIENCE));
            assertThatIllegalStateException().isThrownBy(() -> isFree(other.readLock(NAME)));
            permit.verify();
        }

        assertThat(isFree(other.semaphore(NAME, 3))).isTrue();
    }

    @Test
    void heldLockCannotBeUsedAsASemaphore() {
        try (Lease lease = one.lock(NAME).acquire(PATIENCE)) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> other.semaphore(NAME, 1).acquire(PATIENCE))
                    .withMessageContaining("in use as a lock");
            lease.verify();
        }
    }

    @Test
    void permitCannotBeDowngraded() {
        try (Lease permit = one.semaphore(NAME, 1).acquire(PATIENCE)) {
            assertThatIllegalStateException().isThrownBy(permit::downgrade);
            assertThat(isFree(other.semaphore(NAME, 1))).isFalse();
        }
    }
}
