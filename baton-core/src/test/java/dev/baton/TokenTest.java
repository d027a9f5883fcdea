package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.internal.redis.Keyspace;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TokenTest extends LockFixture {

    /** In microseconds, the year 2223: it stands for a server whose clock has since gone back. */
    private static final long FAR_AHEAD = 8_000_000_000_000_000L;

    @ParameterizedTest
    @EnumSource
    void tokensRiseAcrossProcessesAndDataLoss(Kind kind) {
        long first = tokenOfOneHold(kind.of(connect()));
        long second = tokenOfOneHold(kind.of(connect()));
        redis.restart();
        long afterLoss = tokenOfOneHold(kind.of(connect()));

        assertThat(List.of(0L, first, second, afterLoss, 1L << 53)).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void tokensRiseAcrossLocalPassesEvenWhenTheClockIsBehind() {
        putCounterFarAhead();
        NamedLock lock = connect().lock(NAME);

        List<Long> tokens = IntStream.range(0, 200)
                .mapToObj(caller -> lock.acquireAsync(LONG_LEASE).thenApply(lease -> {
                    lease.close();
                    return lease.token();
                }))
                .toList()
                .stream()
                .map(LockFixture::get)
                .toList();

        assertThat(tokens).isSorted().doesNotHaveDuplicates().allMatch(token -> token > FAR_AHEAD);
        assertThat(IntStream.range(1, 200))
                .as("passes, whose tokens are consecutive")
                .anyMatch(i -> tokens.get(i) == tokens.get(i - 1) + 1);
        assertThat(tokenOfOneHold(connect().lock(NAME))).isGreaterThan(tokens.get(199));
    }

    @Test
    void processCarriesItsHighestTokenOverDataLossWhenTheClockIsBehind() {
        putCounterFarAhead();
        NamedLock lock = connect().lock(NAME);
        long before = tokenOfOneHold(lock);

        redis.flush();

        assertThat(before).isGreaterThan(FAR_AHEAD);
        assertThat(tokenOfOneHold(lock)).isGreaterThan(before);
    }

    private void putCounterFarAhead() {
        redis.command("SET", new Keyspace("baton").name(Keyspace.laneOf(NAME), "token"), Long.toString(FAR_AHEAD));
    }
}
