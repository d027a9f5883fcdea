package dev.baton.spring;

import static dev.baton.spring.Apps.WAIT;
import static dev.baton.spring.Apps.elsewhere;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.baton.Lease;
import dev.baton.LockBusyException;
import dev.baton.LockInterruptedException;
import dev.baton.LockLostException;
import dev.baton.spring.Fleet.Engine;
import dev.baton.spring.Fleet.Instance;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every engine promises through every entry point, between two instances of an application. */
@Execution(ExecutionMode.CONCURRENT)
class LockContractTest {

    final String key = UUID.randomUUID().toString();
    int count;

    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest(name = "{0}")
    @MethodSource("ways")
    @interface Scenario {}

    record Way(Engine engine, EntryPoint entry) {

        /** Runs the body under the lock on the first instance. */
        void holding(Ask ask, String key, Consumer<Lease> body) {
            on(engine.first(), ask, List.of(key), body);
        }

        /** Runs the body under the lock on the second instance. */
        void asRival(Ask ask, String key, Consumer<Lease> body) {
            on(engine.second(), ask, List.of(key), body);
        }

        boolean rivalGets(Ask ask, String key) {
            return refusal(ask, key) == null;
        }

        LockBusyException refusal(Ask ask, String key) {
            return catchThrowableOfType(LockBusyException.class, () -> asRival(ask, key, lease -> {}));
        }

        CompletableFuture<Boolean> rivalWaits(Ask ask, String key, Consumer<Lease> body) {
            return elsewhere(() -> {
                asRival(ask, key, body);
                return true;
            });
        }

        /** Races two callers on each instance. */
        void race(Ask ask, List<List<String>> keys, Consumer<Lease> body) {
            Race.run(4, caller -> {
                        Instance instance = caller % 2 == 0 ? engine.first() : engine.second();
                        for (int round = 0; round < 5; round++) {
                            on(instance, ask, keys.get(caller % keys.size()), body);
                        }
                        return true;
                    })
                    .forEach(Outcome::get);
        }

        void on(Instance instance, Ask ask, List<String> keys, Consumer<Lease> body) {
            entry.run(instance, ask, keys, lease -> {
                body.accept(lease);
                return true;
            });
        }
    }

    static Stream<Way> ways() {
        return Stream.of(Engine.values())
                .flatMap(engine -> Stream.of(EntryPoint.values()).map(entry -> new Way(engine, entry)));
    }

    @Scenario
    void noUpdateIsLostAndTokensRise(Way way) {
        List<Long> tokens = new ArrayList<>();
        for (Ask ask : List.of(Ask.LOCK, Ask.FAIR)) {
            way.race(ask, List.of(List.of(key)), lease -> {
                slowlyIncrement();
                tokens.add(lease.token());
            });
        }

        assertThat(count).isEqualTo(40);
        assertThat(tokens).isSorted().doesNotHaveDuplicates().allMatch(token -> token < 1L << 53);
    }

    @Scenario
    void aRivalIsToldWhoHoldsTheLock(Way way) {
        way.holding(Ask.LOCK, key, lease -> {
            LockBusyException busy = way.refusal(Ask.LOCK_AT_ONCE, key);
            assertThat(busy.lockName()).isEqualTo(lease.name()).isEqualTo("contract:" + key);
            assertThat(busy.holder()).startsWith(way.engine() + "1@");

            long start = System.nanoTime();
            assertThat(way.rivalGets(Ask.LOCK_BRIEFLY, key)).isFalse();
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Ask.LOCK_BRIEFLY.maxWait());
        });
    }

    @Scenario
    void aBodyThatThrowsReleases(Way way) {
        RuntimeException failure = new UnsupportedOperationException();

        assertThatThrownBy(() -> way.holding(Ask.LOCK, key, lease -> {
                    throw failure;
                }))
                .isSameAs(failure);

        assertThat(way.rivalGets(Ask.LOCK_AT_ONCE, key)).isTrue();
    }

    @Scenario
    void everyKindOfHolderIsToldOfItsLoss(Way way) {
        for (Ask ask : List.of(Ask.LOCK, Ask.FAIR, Ask.READ, Ask.ONE_OF_TWO)) {
            CompletableFuture<Boolean> told = new CompletableFuture<>();
            String own = UUID.randomUUID().toString();

            assertThatThrownBy(() -> way.holding(ask, own, lease -> {
                        lease.onLost(() -> told.complete(lease.isHeld()));
                        lease.verify();
                        Fleet.evict(own);
                        assertThatThrownBy(lease::verify).isInstanceOf(LockLostException.class);
                    }))
                    .isInstanceOf(LockLostException.class);

            assertThat(told).as("%s", ask).succeedsWithin(WAIT).isEqualTo(false);
        }
    }

    @Scenario
    void anInterruptedWaiterLeavesNothingHeld(Way way) {
        CompletableFuture<Thread> waiter = new CompletableFuture<>();
        way.holding(Ask.LOCK, key, lease -> {
            CompletableFuture<Boolean> keptItsFlag = elsewhere(() -> {
                waiter.complete(Thread.currentThread());
                assertThatThrownBy(() -> way.asRival(Ask.LOCK, key, granted -> count++))
                        .isInstanceOf(LockInterruptedException.class);
                return Thread.interrupted();
            });
            await().until(() -> way.refusal(Ask.LOCK_AT_ONCE, key).waiters() == 1);
            waiter.join().interrupt();
            assertThat(keptItsFlag).succeedsWithin(WAIT).isEqualTo(true);
        });

        assertThat(way.rivalGets(Ask.LOCK, key)).isTrue();
        assertThat(count).isZero();
    }

    @Scenario
    void onlyScopedCallsReEnter(Way way) {
        way.holding(Ask.LOCK, key, outer -> {
            if (way.entry() == EntryPoint.ASYNC) {
                assertThatThrownBy(() -> way.holding(Ask.LOCK_AT_ONCE, key, inner -> {}))
                        .isInstanceOf(LockBusyException.class);
            } else {
                way.holding(
                        Ask.LOCK_AT_ONCE,
                        key,
                        inner -> assertThat(inner.token()).isEqualTo(outer.token()));
            }
            assertThat(way.rivalGets(Ask.LOCK_AT_ONCE, key)).isFalse();
        });
    }

    @Scenario
    void fairWaitersEnterInArrivalOrder(Way way) {
        List<Integer> order = new ArrayList<>();
        List<CompletableFuture<Boolean>> waiters = new ArrayList<>();
        way.holding(Ask.FAIR, key, lease -> {
            for (int arrival : List.of(1, 2, 3)) {
                Instance instance =
                        arrival % 2 == 0 ? way.engine().first() : way.engine().second();
                waiters.add(
                        elsewhere(() -> way.entry().run(instance, Ask.FAIR, List.of(key), held -> order.add(arrival))));
                await().until(() -> queued(way) == arrival);
            }
        });

        waiters.forEach(CompletableFuture::join);
        assertThat(order).containsExactly(1, 2, 3);
    }

    @Scenario
    void readersOverlapButDoNotOvertakeAWaitingWriter(Way way) {
        List<CompletableFuture<Boolean>> writer = new ArrayList<>();
        way.holding(Ask.READ, key, lease -> {
            assertThat(way.rivalGets(Ask.READ_AT_ONCE, key)).isTrue();
            assertThat(way.rivalGets(Ask.LOCK_AT_ONCE, key)).isFalse();

            writer.add(way.rivalWaits(Ask.LOCK, key, written -> {}));
            await().until(() -> !way.rivalGets(Ask.READ_AT_ONCE, key));
            assertThat(writer.get(0)).isNotDone();
        });

        assertThat(writer.get(0)).succeedsWithin(WAIT);
    }

    @Scenario
    void aDowngradeLetsWaitingReadersInAndKeepsWritersOut(Way way) {
        way.holding(Ask.LOCK, key, lease -> {
            long token = lease.token();
            CompletableFuture<Boolean> reader = way.rivalWaits(Ask.READ, key, read -> {});
            await().until(() -> way.refusal(Ask.READ_AT_ONCE, key).waiters() == 1);

            lease.downgrade();

            assertThat(reader).succeedsWithin(WAIT);
            assertThat(way.rivalGets(Ask.LOCK_AT_ONCE, key)).isFalse();
            lease.verify();
            assertThat(lease.token()).isEqualTo(token);
        });

        assertThat(way.rivalGets(Ask.LOCK, key)).isTrue();
    }

    @Scenario
    void severalNamesInOppositeOrdersDoNotDeadlock(Way way) {
        way.race(
                Ask.LOCK,
                List.of(List.of(key + "a", key + "b"), List.of(key + "b", key + "a")),
                lease -> slowlyIncrement());

        assertThat(count).isEqualTo(20);
    }

    @Scenario
    void severalNamesAreTakenAllOrNone(Way way) {
        way.holding(Ask.LOCK, key + "b", lease -> {
            assertThatThrownBy(() ->
                            way.on(way.engine().second(), Ask.LOCK_AT_ONCE, List.of(key + "a", key + "b"), all -> {}))
                    .isInstanceOf(LockBusyException.class);

            assertThat(way.rivalGets(Ask.LOCK, key + "a")).isTrue();
        });
    }

    @Scenario
    void aSemaphoreAdmitsItsPermitsAndNoMore(Way way) {
        List<CompletableFuture<Boolean>> third = new ArrayList<>();
        way.holding(Ask.ONE_OF_TWO, key, first -> {
            way.asRival(Ask.ONE_OF_TWO_AT_ONCE, key, second -> {
                assertThat(second.token()).isGreaterThan(first.token());
                assertThat(elsewhere(() -> way.rivalGets(Ask.ONE_OF_TWO_AT_ONCE, key)))
                        .succeedsWithin(WAIT)
                        .isEqualTo(false);
                third.add(way.rivalWaits(Ask.ONE_OF_TWO, key, permit -> {}));
            });

            assertThat(third.get(0)).succeedsWithin(WAIT);
        });
    }

    @Scenario
    void aNameInUseAsASemaphoreIsRefusedAsAnythingElse(Way way) {
        way.holding(Ask.ONE_OF_TWO, key, permit -> {
            for (Ask other : List.of(Ask.ONE_OF_THREE, Ask.LOCK, Ask.READ)) {
                assertThatIllegalStateException()
                        .isThrownBy(() -> way.asRival(other, key, lease -> {}))
                        .withMessageContaining(key);
            }
            permit.verify();
        });
    }

    /** All ways share one wait. */
    @Test
    void everyKindIsRenewedBeyondItsLease() {
        inEveryWayAtOnce((way, own) -> way.holding(
                Ask.LOCK,
                own + "x",
                exclusive -> way.holding(
                        Ask.READ,
                        own + "r",
                        read -> way.holding(Ask.ONE_OF_TWO, own + "p", permit -> {
                            await().pollInterval(Duration.ofMillis(200))
                                    .during(Fleet.LEASE.plusMillis(500))
                                    .until(() -> exclusive.isHeld() && read.isHeld() && permit.isHeld());
                            assertThat(way.rivalGets(Ask.LOCK_AT_ONCE, own + "x"))
                                    .isFalse();
                            assertThat(way.rivalGets(Ask.LOCK_AT_ONCE, own + "r"))
                                    .isFalse();
                            permit.verify();
                        }))));
    }

    @Test
    void aDelayedReleaseKeepsRivalsOutForTheDelay() {
        Duration delay = Duration.ofMillis(600);
        inEveryWayAtOnce((way, own) -> {
            for (Ask ask : List.of(Ask.LOCK, Ask.READ)) {
                way.holding(ask, own + ask, lease -> {
                    long start = System.nanoTime();
                    lease.closeAfter(delay);

                    assertThat(way.rivalGets(Ask.LOCK, own + ask)).isTrue();
                    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(delay.minusMillis(5));
                });
            }
        });
    }

    private static void inEveryWayAtOnce(BiConsumer<Way, String> scenario) {
        List<Way> ways = ways().toList();
        Race.run(ways.size(), index -> {
                    scenario.accept(ways.get(index), UUID.randomUUID().toString());
                    return true;
                })
                .forEach(Outcome::get);
    }

    private int queued(Way way) {
        return way.engine() == Engine.NATIVE
                ? way.refusal(Ask.LOCK_AT_ONCE, key).waiters()
                : Integer.parseInt(Fleet.REDIS.command("LLEN", "redisson_lock_queue:{" + Ask.nameOf(key) + "}"));
    }

    private void slowlyIncrement() {
        int seen = count;
        LockSupport.parkNanos(1_000_000);
        count = seen + 1;
    }

    private static ConditionFactory await() {
        return Awaitility.await().atMost(WAIT).pollInterval(Duration.ofMillis(10));
    }
}
