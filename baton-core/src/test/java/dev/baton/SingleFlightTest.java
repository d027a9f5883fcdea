package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.spi.Attempt;
import dev.baton.spi.LockEngine;
import dev.baton.spi.LockRequest;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SingleFlightTest extends FlightFixture {

    @Test
    void fiftyCallersInFourProcessesCauseOneLoad() {
        List<SharedValues<String>> processes =
                Stream.generate(() -> reports(connect())).limit(4).toList();
        for (int round = 0; round < 10; round++) {
            String key = "key-" + round;
            AtomicInteger loads = new AtomicInteger();

            List<Outcome<String>> outcomes = Race.run(50, caller -> {
                SharedValues<String> values = processes.get(caller % 4);
                NamedLock.Body<String, RuntimeException> loader = () -> "load " + loads.incrementAndGet();
                return caller % 3 == 0
                        ? get(values.getAsync(key, () -> CompletableFuture.supplyAsync(loader::run)))
                        : values.get(key, loader);
            });

            assertThat(outcomes).extracting(Outcome::get).containsOnly("load 1");
            assertThat(loads).hasValue(1);
        }
    }

    @Test
    void aHitRunsNoScriptAndLeavesOnlyTheValue() {
        SharedValues<String> reports = reports(connect());
        assertThat(reports.peek(KEY)).isEmpty();
        reports.get(KEY, () -> "built");
        awaitIdle();
        long scripts = calls("evalsha");

        assertThat(reports.get(KEY, FlightFixture::mustNotLoad)).isEqualTo("built");
        assertThat(get(reports.getAsync(KEY, loads("other")))).isEqualTo("built");
        assertThat(reports.peek(KEY)).contains("built");
        assertThat(get(reports.peekAsync(KEY))).contains("built");

        assertThat(calls("evalsha")).isEqualTo(scripts);
        assertThat(redis.keys("*flight*")).containsExactly(flightKey('v'));
    }

    @Test
    void waitersInOtherProcessesGetThePublishedValue() {
        Gate loader = new Gate();
        CompletableFuture<String> first = loader.enter(reports(connect()));
        CompletableFuture<String> second = follow(reports(connect()), loads("second"));
        CompletableFuture<String> third = follow(reports(connect()), loads("third"));

        loader.result.complete("first");

        assertThat(List.of(get(first), get(second), get(third))).containsOnly("first");
    }

    @Test
    void coldKeysLoadSideBySide() {
        SharedValues<String> reports = reports(connect());
        CountDownLatch allLoading = new CountDownLatch(20);

        List<Outcome<String>> outcomes = Race.run(
                20,
                caller -> reports.get("key-" + caller, () -> {
                    allLoading.countDown();
                    await(allLoading);
                    return "value-" + caller;
                }));

        assertThat(outcomes).extracting(Outcome::get).doesNotHaveDuplicates();
    }

    @Test
    void theLoaderRunsOnTheCallersThreadAndAnAsyncOneDoesNot() {
        SharedValues<String> reports = reports(connect());
        String here = Thread.currentThread().getName();

        assertThat(reports.get("a", () -> Thread.currentThread().getName())).isEqualTo(here);
        assertThat(get(reports.getAsync(
                        "b", () -> loads(Thread.currentThread().getName()).get())))
                .startsWith("baton-callback");
    }

    @Test
    void callersWhoWaitedGetObjectsOfTheirOwn() {
        SharedValues<List<String>> lists = connect()
                .singleFlight("lists", new ValueType<List<String>>() {})
                .ttl(TTL)
                .build();

        List<Outcome<List<String>>> outcomes = Race.run(10, caller -> {
            List<String> list = lists.get(KEY, ArrayList::new);
            list.add("mine");
            return list;
        });

        assertThat(outcomes).extracting(Outcome::get).containsOnly(List.of("mine"));
    }

    @Test
    void aFailureReachesLocalWaitersAndAnotherProcessThenTries() {
        SharedValues<String> here = reports(connect());
        Gate loader = new Gate();
        CompletableFuture<String> leader = loader.enter(here);
        CompletableFuture<String> joiner = join(here, FlightFixture::mustNotLoad);
        CompletableFuture<String> remote = follow(reports(connect()), loads("remote"));
        RuntimeException failure = new IllegalStateException("no database");

        loader.result.completeExceptionally(failure);

        assertThatThrownBy(() -> get(leader)).isSameAs(failure);
        assertThatThrownBy(() -> get(joiner)).isSameAs(failure);
        assertThat(get(remote)).isEqualTo("remote");
    }

    @Test
    void aCheckedFailureArrivesAsItIsAndIsNotStored() {
        SharedValues<String> reports = reports(connect());
        IOException failure = new IOException("disk");

        assertThatThrownBy(() -> reports.get(KEY, () -> {
                    throw failure;
                }))
                .isSameAs(failure);

        await().until(() -> redis.keys("*flight*").isEmpty());
        assertThat(reports.get(KEY, () -> "second try")).isEqualTo("second try");
    }

    @Test
    void anInterruptedLoaderDoesNotFailThoseWhoWaitForIt() {
        SharedValues<String> reports = reports(connect());
        Gate loader = new Gate();
        CompletableFuture<String> leader = loader.enter(reports);
        CompletableFuture<String> joiner = join(reports, () -> "joiner");

        loader.result.completeExceptionally(new InterruptedException());

        assertThat(get(joiner)).isEqualTo("joiner");
        assertThatThrownBy(leader::join).hasCauseInstanceOf(InterruptedException.class);
    }

    @Test
    void aLoaderThatReturnsWithItsInterruptFlagSetStillPublishes() {
        SharedValues<String> reports = reports(connect());

        reports.get(KEY, () -> {
            Thread.currentThread().interrupt();
            return "built";
        });

        assertThatThrownBy(() -> reports.get("other", FlightFixture::mustNotLoad))
                .isInstanceOf(LockInterruptedException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(reports.peek(KEY)).contains("built");
    }

    @Test
    void aWaitThatRunsOutSaysWhoIsLoading() {
        Baton loading = connect(builder -> builder.application("loading-app"));
        Gate loader = new Gate();
        CompletableFuture<String> leader = loader.enter(reports(loading));

        for (Baton baton : List.of(loading, connect())) {
            SharedValues<String> impatient = describe(baton).maxWait(NO_WAIT).build();
            assertThatThrownBy(() -> impatient.get(KEY, FlightFixture::mustNotLoad))
                    .isInstanceOf(LockBusyException.class)
                    .hasMessageContainingAll("report:may", "loading-app");
        }
        SharedValues<String> brief =
                describe(loading).maxWait(Duration.ofMillis(50)).build();
        assertThatThrownBy(() -> get(brief.getAsync(KEY, loads("own")))).isInstanceOf(LockBusyException.class);

        loader.result.complete("late");
        assertThat(get(leader)).isEqualTo("late");
    }

    @Test
    void cancellingAWaitLeavesRedisAndStrandsNobody() {
        Gate loader = new Gate();
        CompletableFuture<String> remote = loader.enter(reports(connect()));
        SharedValues<String> here = reports(connect());
        follow(here, loads("cancelled")).cancel(false);
        await().until(() -> places(LOAD_LOCK) == 1);
        CompletableFuture<String> cancelled = follow(here, loads("cancelled"));
        CompletableFuture<String> joiner = join(here, FlightFixture::mustNotLoad);

        cancelled.cancel(false);
        remote.cancel(false);
        loader.result.complete("built");

        assertThat(get(joiner)).isEqualTo("built");
    }

    @Test
    void aLoaderThatAsksForItsOwnKeyGetsAClearError() {
        SharedValues<String> reports = reports(connect());

        assertThatIllegalStateException()
                .isThrownBy(() -> reports.get(KEY, () -> reports.get("june", () -> reports.get(KEY, () -> "x"))))
                .withMessageContaining("'report:may' asked for its own key");
        assertThatIllegalStateException()
                .isThrownBy(() -> get(reports.getAsync(KEY, () -> reports.getAsync(KEY, loads("x")))))
                .withMessageContaining("its own key");
        assertThat(reports.get(KEY, () -> reports.get("june", () -> "nested"))).isEqualTo("nested");
    }

    @Test
    void aResultShortensItsTtlButCannotLengthenIt() {
        SharedValues<String> reports =
                describe(connect()).resultTtl(Duration::parse).build();

        for (String asked : List.of("PT1M", "PT10000000000H", "PT0S", "-PT10000000000000H")) {
            reports.evict(KEY);
            assertThat(reports.get(KEY, () -> asked)).isEqualTo(asked);
            long expected = asked.equals("PT1M") ? 60 : asked.startsWith("PT1") ? 300 : -2;
            assertThat(Long.parseLong(redis.command("TTL", flightKey('v'))))
                    .isBetween(expected < 0 ? expected : expected - 20, expected);
        }
    }

    @Test
    void namesAndKeysNeverRunTogetherNorMeetUsersLocks() {
        Baton baton = connect();
        SharedValues<String> one =
                baton.singleFlight("a:b", String.class).ttl(TTL).build();
        SharedValues<String> other =
                baton.singleFlight("a", String.class).ttl(TTL).build();

        try (Lease unused = baton.lock("a:b:c").acquire(PATIENCE)) {
            assertThat(one.get("c", () -> "one")).isEqualTo("one");
            assertThat(other.get("b:c", () -> "other")).isEqualTo("other");
            assertThat(other.get("", () -> "empty")).isEqualTo("empty");
            assertThat(other.get("순위 ", () -> "한글")).isEqualTo("한글");
        }
        assertThatIllegalArgumentException().isThrownBy(() -> baton.readLock(LOAD_LOCK));
        assertThatIllegalArgumentException().isThrownBy(() -> baton.lockAll(List.of("a", LOAD_LOCK)));
    }

    @Test
    void badInputIsRefusedByName() {
        Baton baton = connect();
        SharedValues<String> reports = reports(baton);

        assertThatThrownBy(() -> baton.singleFlight(" ", String.class)).hasMessageContaining("blank");
        assertThatThrownBy(() -> baton.singleFlight("a", String.class).build()).hasMessageContaining("need a TTL");
        assertThatThrownBy(() -> describe(baton).ttl(Duration.ZERO)).hasMessageContaining("ttl of 'report'");
        assertThatThrownBy(() -> describe(baton).maxWait(TTL.negated())).hasMessageContaining("maxWait");
        assertThatThrownBy(() -> describe(baton).localCopies(-1)).hasMessageContaining("localCopies");
        assertThatThrownBy(() -> reports.peek(null)).hasMessageContaining("must not be null");
        assertThatThrownBy(() -> reports.peek("한".repeat(400))).hasMessageContaining("1000 bytes");
        assertThatThrownBy(() -> reports.evict("\ud800")).hasMessageContaining("surrogate");
        assertThatThrownBy(() -> get(reports.getAsync(KEY, () -> null))).hasMessageContaining("in place of a future");
    }

    @Test
    void anEngineThatWrapsTheNativeOneIsBypassedAndOneThatReplacesItIsRefused() {
        record Other(Runnable closing) implements LockEngine {
            @Override
            public Attempt attempt(LockRequest request, Consumer<String> onLoss) {
                throw new AssertionError("A load asked the other engine");
            }

            @Override
            public void close() {
                closing.run();
            }
        }
        Baton wrapping = connect(builder ->
                builder.engine(context -> new Other(context.nativeEngine().get()::close)));
        Baton replacing = connect(builder -> builder.engine(context -> new Other(() -> {})));

        assertThat(reports(wrapping).get(KEY, () -> "built")).isEqualTo("built");
        assertThatIllegalStateException().isThrownBy(() -> reports(replacing)).withMessageContaining("native engine");
    }

    @Test
    void closingLetsALoadPublishAndThenRefusesCalls() {
        Baton baton = connect(builder -> builder.shutdownTimeout(PATIENCE));
        SharedValues<String> reports = reports(baton);
        Gate loader = new Gate();
        CompletableFuture<String> leader = loader.enter(reports);
        Thread closing = new Thread(baton::close);
        closing.start();
        await().until(() -> closing.getState() == Thread.State.TIMED_WAITING);

        loader.result.complete("built");

        assertThat(get(leader)).isEqualTo("built");
        await().until(() -> !closing.isAlive());
        assertThat(reports(connect()).peek(KEY)).contains("built");
        assertThatThrownBy(() -> get(reports.getAsync(KEY, loads("x"))))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("Baton is closed");
    }
}
