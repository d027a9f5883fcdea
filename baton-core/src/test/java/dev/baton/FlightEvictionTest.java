package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.spi.CacheValues;
import dev.baton.test.FaultProxy;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlightEvictionTest extends FlightFixture {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEvictionVoidsTheLoadInProgressAndLeavesItsLockAlone(boolean all) {
        SharedValues<String> here = reports(connect());
        SharedValues<String> writer = reports(connect());
        Gate loader = new Gate();
        CompletableFuture<String> leader = loader.enter(here);

        if (all) {
            writer.evictAll();
        } else {
            writer.evict(KEY);
        }
        CompletableFuture<String> lateJoiner = join(here, () -> "new");
        CompletableFuture<String> lateRemote = follow(writer, loads("new"));
        loader.result.complete("old");

        assertThat(get(leader)).isEqualTo("old");
        assertThat(List.of(get(lateJoiner), get(lateRemote))).containsOnly("new");
        assertThat(here.peek(KEY)).contains("new");
    }

    @Test
    void aCallerWhoArrivesAfterAnEvictionDoesNotTakeThePublicationThatPrecededIt() {
        FaultProxy network = proxy();
        SharedValues<String> here = reports(connect(network, LONG_LEASE));
        SharedValues<String> writer = reports(connect());
        here.get("warm-up", () -> "so that Redis has the script");
        Gate loader = new Gate();
        CompletableFuture<String> leader = loader.enter(here);
        network.commands().holdReplies();
        loader.result.complete("old");
        await().until(() -> writer.peek(KEY).isPresent());

        writer.evict(KEY);
        CompletableFuture<String> late = here.getAsync(KEY, loads("new"));
        network.heal();

        assertThat(get(leader)).isEqualTo("old");
        assertThat(get(late)).isEqualTo("new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "stale", "local"})
    void noReaderEverSeesAVersionOlderThanTheLastEviction(String option) {
        // A local copy has this guarantee only in the evicting process.
        List<SharedValues<Long>> processes = Stream.generate(() -> connect()
                        .singleFlight("version", Long.class)
                        .ttl(option.equals("stale") ? Duration.ofMillis(3) : TTL)
                        .staleFor(option.equals("stale") ? TTL : Duration.ZERO)
                        .localCopies(option.equals("local") ? 10 : 0)
                        .maxWait(PATIENCE)
                        .build())
                .limit(option.equals("local") ? 1 : 2)
                .toList();
        AtomicLong database = new AtomicLong();
        AtomicLong evicted = new AtomicLong();
        AtomicBoolean done = new AtomicBoolean();

        List<Outcome<Long>> outcomes = Race.run(7, caller -> {
            SharedValues<Long> versions = processes.get(caller % processes.size());
            try {
                for (int i = 0; caller == 0 ? i < 100 : !done.get(); i++) {
                    if (caller == 0) {
                        long written = database.incrementAndGet();
                        versions.evict(KEY);
                        evicted.set(written);
                    }
                    long least = evicted.get();
                    long seen = versions.get(KEY, () -> {
                        long read = database.get();
                        widenRace();
                        return read;
                    });
                    assertThat(seen).isGreaterThanOrEqualTo(least);
                    widenRace();
                }
                return evicted.get();
            } finally {
                done.set(true);
            }
        });

        assertThat(outcomes).extracting(Outcome::get).containsOnly(100L);
    }

    @Test
    void evictingAllTouchesOneNameOnlyAndNeverAsksForAllKeys() {
        Baton baton = connect();
        List<SharedValues<String>> names = Stream.of("a*[x]\\", "ab[x]\\", "a*[x]\\:k", "a*x")
                .map(name -> baton.singleFlight(name, String.class)
                        .ttl(TTL)
                        .staleFor(TTL)
                        .build())
                .toList();
        redis.command("EVAL", "for i = 1, 3000 do redis.call('SET', 'filler' .. i, i) end", "0");
        for (int key = 0; key < 20; key++) {
            for (SharedValues<String> values : names) {
                values.get("k:" + key, () -> "value");
            }
        }
        awaitIdle();
        long keysCalls = calls("keys");

        try (Lease lookalike = baton.lock("}:flight:v:a*[x]\\\\:k").acquire(PATIENCE)) {
            names.get(0).evictAll();
            lookalike.verify();
        }

        assertThat(calls("keys")).isEqualTo(keysCalls);
        assertThat(redis.keys("*flight*")).hasSize(3 * 20 * 2);
        assertThat(names).extracting(values -> values.peek("k:7").isPresent()).containsExactly(false, true, true, true);
    }

    @Test
    void anEvictionThatRedisMissedIsRepeated() {
        FaultProxy network = proxy();
        SharedValues<String> writer =
                reports(connect(builder -> builder.uri(network.uri()).commandTimeout(Duration.ofMillis(300))));
        SharedValues<String> reader = reports(connect());
        reader.get(KEY, () -> "old");
        reader.get("june", () -> "old");
        network.cut();

        assertThatThrownBy(() -> writer.evict(KEY)).isInstanceOf(LockUnavailableException.class);
        assertThatThrownBy(() -> get(writer.evictAsync("june"))).isInstanceOf(LockUnavailableException.class);
        assertThat(reader.peek(KEY)).contains("old");
        network.heal();

        await().until(() -> reader.peek(KEY).isEmpty() && reader.peek("june").isEmpty());
    }

    @Test
    void aPutVoidsTheLoadInProgressAndARefusedOneStillEvicts() {
        CacheValues<String> reports = (CacheValues<String>) reports(connect());
        Gate loader = new Gate();
        CompletableFuture<String> leader = loader.enter(reports);

        reports.put(KEY, "put");
        loader.result.complete("loaded");

        assertThat(get(leader)).isEqualTo("loaded");
        assertThat(reports.peekOr(KEY, "absent")).isEqualTo("put");
        assertThatThrownBy(() -> reports.put(KEY, "x".repeat(9 << 20))).hasMessageContaining("too large");
        assertThat(reports.peekOr(KEY, "absent")).isEqualTo("absent");
    }
}
