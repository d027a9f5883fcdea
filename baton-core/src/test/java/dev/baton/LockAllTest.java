package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.test.FaultProxy;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LockAllTest extends LockFixture {

    private static final List<String> BOTH = List.of("b", "a");

    private final Baton one = connect();
    private final Baton other = connect();

    @Test
    void holdsEveryDistinctNameWithATokenEach() {
        try (Lease lease = one.lockAll(List.of("b", "a", "b")).acquire(NO_WAIT)) {
            assertThat(lease.name()).isEqualTo("a, b");
            assertThat(BOTH).allMatch(name -> lease.token(name) > 0 && !isFree(other.lock(name)));
            assertThatIllegalStateException().isThrownBy(lease::token).withMessageContaining("token(name)");
        }
    }

    @Test
    void takesNothingWhenOneNameIsBusy() {
        Lease blocker = other.lock("b").acquire(PATIENCE);

        for (Duration wait : List.of(NO_WAIT, Duration.ofMillis(1500))) {
            assertThatThrownBy(() -> one.lockAll(BOTH).acquire(wait))
                    .isInstanceOfSatisfying(
                            LockBusyException.class,
                            busy -> assertThat(busy.lockName()).isEqualTo("b"));
            await().until(() -> places("a") == 0 && places("b") == 1);
        }
        blocker.close();
    }

    @Test
    void cancellingMidwayReleasesTheNamesAlreadyTaken() {
        Lease blocker = other.lock("b").acquire(PATIENCE);
        CompletableFuture<Lease> both = one.lockAll(BOTH).acquireAsync(LONG_LEASE);
        await().until(() -> places("b") == 2);

        both.cancel(false);

        await().until(() -> places("a") == 0 && places("b") == 1);
        blocker.close();
    }

    @Test
    void transfersInAnyArgumentOrderNeitherDeadlockNorLoseAnUpdate() {
        int[] visits = new int[4];

        Race.run(8, caller -> {
                    Random random = new Random(caller);
                    List<String> accounts = new ArrayList<>(List.of("0", "1", "2", "3"));
                    for (int round = 0; round < 25; round++) {
                        Collections.shuffle(accounts, random);
                        List<String> chosen = accounts.subList(0, 3);
                        (caller % 2 == 0 ? one : other).lockAll(chosen).call(PATIENCE, () -> {
                            for (String account : chosen) {
                                int seen = visits[Integer.parseInt(account)];
                                widenRace();
                                visits[Integer.parseInt(account)] = seen + 1;
                            }
                            return null;
                        });
                    }
                    return null;
                })
                .forEach(Outcome::get);

        assertThat(visits[0] + visits[1] + visits[2] + visits[3]).isEqualTo(8 * 25 * 3);
    }

    @Test
    void losingOneNameLosesTheLeaseAndClosingStillReleasesTheRest() {
        Lease lease = one.lockAll(BOTH).acquire(PATIENCE);

        redis.command("DEL", key("b"));

        assertThatThrownBy(lease::verify).isInstanceOf(LockLostException.class).hasMessageContaining("'b'");
        assertThat(lease.isHeld()).isFalse();
        assertThatThrownBy(lease::close).isInstanceOf(LockLostException.class);
        await().until(() -> places("a") == 0);
    }

    @Test
    void nameLostDuringTheWaitForALaterOneIsTakenAgain() {
        Lease blocker = other.lock("late").acquire(PATIENCE);
        CompletableFuture<Lease> both = connect(builder -> builder.lease(SHORT_LEASE))
                .lockAll(List.of("early", "late"))
                .acquireAsync(LONG_LEASE);
        await().until(() -> places("late") == 2);
        redis.command("DEL", key("early"));
        Lease intruder = other.lock("early").acquire(NO_WAIT);
        await().until(() -> !Warnings.about("early").isEmpty());

        blocker.close();

        await().until(() -> both.isDone() || places("early") == 2);
        assertThat(both).isNotDone();
        intruder.close();
        try (Lease lease = get(both)) {
            lease.verify();
            assertThat(lease.token("early")).isGreaterThan(intruder.token());
        }
    }

    @Test
    void waitUsedUpByARivalOnAnEarlierNameIsBusyNotUnavailable() {
        FaultProxy network = proxy();
        Baton far = connect(network, LONG_LEASE);
        Duration wait = Duration.ofSeconds(3);
        Lease blocker = other.lock("a").acquire(PATIENCE);
        CompletableFuture<Lease> both = far.lockAll(BOTH).acquireAsync(wait);
        long start = System.nanoTime();
        await().until(() -> since(start).compareTo(wait.minusMillis(400)) > 0);

        // The grant of "a" is pushed, and the answer for "b" is still on its way when the wait ends.
        network.commands().holdReplies();
        blocker.close();

        assertThatThrownBy(() -> get(both))
                .isInstanceOfSatisfying(
                        LockBusyException.class,
                        busy -> assertThat(busy.lockName()).isEqualTo("a"));
        network.heal();
    }

    @Test
    void callReentersTheNamesInScopeAndReleasesOnlyTheRest() {
        one.lock("a").call(PATIENCE, () -> {
            long token = one.lockAll(BOTH).call(NO_WAIT, () -> Lease.current().token("a"));

            assertThat(token).isEqualTo(Lease.current().token());
            return assertThat(redis.keys("*:lock:*")).containsExactly(key("a"));
        });
    }

    @Test
    void bodyDoesNotRunIfAReenteredNameWasLostDuringTheWait() {
        Lease blocker = other.lock("b").acquire(PATIENCE);
        CompletableFuture<Lease> outer = new CompletableFuture<>();
        List<String> ran = new ArrayList<>();

        List<Outcome<Object>> outcomes = Race.run(
                () -> one.lock("a").call(PATIENCE, () -> {
                    outer.complete(Lease.current());
                    return one.lockAll(BOTH).call(PATIENCE, () -> ran.add("body"));
                }),
                () -> {
                    await().until(() -> places("b") == 2);
                    redis.command("DEL", key("a"));
                    assertThatThrownBy(get(outer)::verify).isInstanceOf(LockLostException.class);
                    return get(blocker.closeAsync());
                });

        outcomes.get(1).get();
        assertThat(outcomes.get(0).exception()).isInstanceOf(LockLostException.class);
        assertThat(ran).isEmpty();
    }
}
