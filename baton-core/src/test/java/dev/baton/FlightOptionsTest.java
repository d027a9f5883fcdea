package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.test.FaultProxy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stale serving and local copies. */
class FlightOptionsTest extends FlightFixture {

    @Test
    void othersGetTheOldValueWhileOneCallerRefreshesIt() {
        SharedValues<String> here = expired(connect());
        SharedValues<String> remote = describe(connect()).staleFor(TTL).build();
        Gate loader = new Gate();
        CompletableFuture<String> refresher = loader.enter(here);

        assertThat(here.get(KEY, FlightFixture::mustNotLoad)).isEqualTo("old");
        assertThat(remote.get(KEY, FlightFixture::mustNotLoad)).isEqualTo("old");
        assertThat(remote.peek(KEY)).isEmpty();
        loader.result.complete("new");

        assertThat(get(refresher)).isEqualTo("new");
        assertThat(remote.get(KEY, FlightFixture::mustNotLoad)).isEqualTo("new");
        assertThat(Long.parseLong(redis.command("TTL", flightKey('s')))).isBetween(580L, 600L);
    }

    @Test
    void anEvictedValueIsNeverServedStale() {
        SharedValues<String> reports = expired(connect());
        reports.evict(KEY);
        Gate loader = new Gate();
        CompletableFuture<String> refresher = loader.enter(reports);

        CompletableFuture<String> waiter = join(reports, FlightFixture::mustNotLoad);
        loader.result.complete("new");

        assertThat(List.of(get(refresher), get(waiter))).containsOnly("new");
    }

    @Test
    void aFailedRefreshReachesItsCallerAndKeepsTheOldValue() {
        SharedValues<String> reports = expired(connect());

        assertThatThrownBy(() -> reports.get(KEY, FlightFixture::mustNotLoad)).hasMessage("The loader ran");

        assertThat(redis.command("GET", flightKey('s'))).endsWith("\"old\"");
    }

    @Test
    void aLocalCopyIsServedWithoutRedisUntilAnotherProcessEvicts() {
        SharedValues<String> here = copied(connect());
        SharedValues<String> writer = reports(connect());
        awaitIdle();
        long reads = calls("mget");

        assertThat(here.get(KEY, FlightFixture::mustNotLoad)).isEqualTo("old");
        assertThat(get(here.getAsync(KEY, loads("other")))).isEqualTo("old");
        assertThat(calls("mget")).isEqualTo(reads);

        writer.evict(KEY);
        await().until(() -> here.peek(KEY).isEmpty());
    }

    @Test
    void theEvictingProcessDoesNotWaitForItsOwnPush() {
        FaultProxy network = proxy();
        Baton baton = connect(network, LONG_LEASE);
        SharedValues<String> here = copied(baton);
        network.subscribers().holdReplies();

        reports(baton).evict(KEY);

        assertThat(here.peek(KEY)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void copiesAreDroppedWhenTheSubscriptionBreaksOrFallsSilent(boolean silent) {
        FaultProxy network = proxy();
        SharedValues<String> here = copied(connect(network, SHORT_LEASE));
        if (silent) {
            network.subscribers().blackhole();
        } else {
            network.subscribers().cut();
        }

        reports(connect()).evict(KEY);

        await().until(() -> here.peek(KEY).isEmpty());
    }

    @Test
    void aCopyFromBeforeABreakDoesNotComeBackWithTheSubscription() {
        FaultProxy network = proxy();
        SharedValues<String> here = copied(connect(network, LONG_LEASE));
        network.subscribers().cut();
        await().until(() -> redis.command("PUBSUB", "CHANNELS", "*changes").isEmpty());
        reports(connect()).evict(KEY);

        network.heal();
        await().until(() ->
                redis.command("PUBSUB", "CHANNELS", "*changes").lines().count() == 16);

        assertThat(here.peek(KEY)).isEmpty();
    }

    @Test
    void aReadThatAnEvictionOvertookFillsNoCopy() {
        FaultProxy network = proxy();
        SharedValues<String> writer = reports(connect());
        writer.get(KEY, () -> "old");
        writer.get("witness", () -> "old");
        SharedValues<String> here =
                describe(connect(network, LONG_LEASE)).localCopies(10).build();
        await().until(() -> isLocal(here, "witness"));
        awaitIdle();
        long reads = calls("pttl");
        network.commands().holdReplies();
        CompletableFuture<Optional<String>> overtaken = here.peekAsync(KEY);
        await().until(() -> calls("pttl") > reads);

        writer.evict(KEY);
        writer.evict("witness");
        // Pushes keep their order, and with replies held only a local copy can answer at once.
        await().until(() -> !here.getAsync("witness", loads("new")).isDone());
        network.heal();

        assertThat(get(overtaken)).contains("old");
        assertThat(here.peek(KEY)).isEmpty();
        await().until(() -> writer.peek("witness").isPresent());
    }

    @Test
    void aCopyNeverOutlivesWhatWasLeftOfTheTtlInRedis() {
        SharedValues<String> here = describe(connect()).localCopies(10).build();
        here.get(KEY, () -> "old");
        redis.command("PEXPIRE", flightKey('v'), "1000");
        await().until(() -> here.peek(KEY).isEmpty() || isLocal(here, KEY));

        await().until(() -> redis.keys(flightKey('v')).isEmpty());

        assertThat(here.peek(KEY)).isEmpty();
    }

    @Test
    void copiesAreBoundedInNumber() {
        SharedValues<String> here = describe(connect()).localCopies(3).build();
        for (int i = 0; i < 40; i++) {
            here.get("key-" + i / 2, () -> "value");
        }
        awaitIdle();
        redis.flush();

        await().until(() ->
                IntStream.range(0, 20).filter(i -> isLocal(here, "key-" + i)).count() <= 3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-publish", "-subscribe"})
    void wherePushesAreDeniedNoCopyIsKept(String rule) {
        redis.command("ACL", "SETUSER", "default", rule);
        SharedValues<String> here = describe(connect()).localCopies(10).build();
        here.get(KEY, () -> "old");
        assertThat(here.peek(KEY)).contains("old");

        reports(connect()).evict(KEY);

        assertThat(here.peek(KEY)).isEmpty();
    }

    @Test
    void valuesDoNotTravelOnTheConnectionThatRenewsLocks() {
        Baton baton = connect();
        reports(baton).get(KEY, () -> "built");
        awaitIdle();

        try (Lease lease = baton.lock(NAME).acquire(PATIENCE)) {
            assertThat(reports(baton).peek(KEY)).contains("built");
            lease.verify();

            assertThat(redis.command("CLIENT", "LIST")).contains("cmd=mget", "cmd=evalsha");
        }
    }

    private SharedValues<String> expired(Baton baton) {
        describe(baton).ttl(Duration.ofMillis(1)).staleFor(TTL).build().get(KEY, () -> "old");
        await().until(() -> redis.keys(flightKey('v')).isEmpty());
        awaitIdle();
        return describe(baton).staleFor(TTL).build();
    }

    private static SharedValues<String> copied(Baton baton) {
        // Published before the subscription starts, so that no push of it is on its way to drop the copy.
        reports(baton).get(KEY, () -> "old");
        SharedValues<String> values = describe(baton).localCopies(10).build();
        await().until(() -> isLocal(values, KEY));
        return values;
    }

    /** A local copy is the same object each time, where Redis gives a new one. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isLocal(SharedValues<String> values, String key) {
        Optional<String> first = values.peek(key);
        return first.isPresent() && first.get() == values.peek(key).orElse(null);
    }
}
