package dev.baton.redisson;

import static dev.baton.redisson.Clients.BATON;
import static dev.baton.redisson.Clients.CLIENT;
import static dev.baton.redisson.Clients.OLD_CODE;
import static dev.baton.redisson.Clients.REDIS;
import static dev.baton.redisson.Clients.WAIT;
import static dev.baton.redisson.Clients.await;
import static dev.baton.redisson.Clients.isFree;
import static dev.baton.redisson.Clients.tokenOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.LockBusyException;
import dev.baton.LockLostException;
import dev.baton.LockUnavailableException;
import dev.baton.test.FaultProxy;
import dev.baton.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BridgeTest {

    static final long HOUR_MICROS = 3_600_000_000L;

    @AutoClose
    static final Baton BRIDGE = Clients.bridge(CLIENT, REDIS.uri());

    @AutoClose
    static final Baton NATIVE = Baton.connect(REDIS.uri());

    final String name = Clients.newName();

    @Test
    void holdsBothLocksAndReleasesBoth() {
        try (Lease lease = BRIDGE.lock(name).acquire(WAIT)) {
            assertThat(OLD_CODE.getLock(name).tryLock()).isFalse();
            assertThat(isFree(NATIVE.lock(lease.name()))).isFalse();
        }
        assertThat(OLD_CODE.getLock(name).isLocked()).isFalse();
        assertThat(isFree(NATIVE.lock(name))).isTrue();
    }

    @Test
    void takesNoNativeLockWhileItWaitsForRedissons() throws Exception {
        assertThat(OLD_CODE.getLock(name).tryLock()).isTrue();
        CompletableFuture<Lease> waiter = BRIDGE.lock(name).acquireAsync(WAIT);
        Clients.awaitSubscriber(name);

        assertThat(isFree(NATIVE.lock(name))).isTrue();

        OLD_CODE.getLock(name).unlock();
        waiter.get().close();
    }

    @Test
    void handsRedissonsLockBackWhenTheNativeOneIsBusy() {
        try (Lease rival = NATIVE.lock(name).acquire(WAIT)) {
            assertThatThrownBy(() -> BRIDGE.lock(rival.name()).acquire(Duration.ofSeconds(1)))
                    .isInstanceOf(LockBusyException.class);
            await().until(() -> !OLD_CODE.getLock(name).isLocked());

            CompletableFuture<Lease> waiter = BRIDGE.lock(name).acquireAsync(WAIT.multipliedBy(2));
            await().until(OLD_CODE.getLock(name)::isLocked);
            waiter.cancel(true);
            await().until(() -> !OLD_CODE.getLock(name).isLocked());
        }
    }

    @Test
    void losingRedissonsLockLosesTheLeaseAndClosingFreesTheOther() {
        Lease lease = BRIDGE.lock(name).acquire(WAIT);
        CompletableFuture<Boolean> told = new CompletableFuture<>();
        lease.onLost(() -> told.complete(true));

        OLD_CODE.getLock(name).forceUnlock();

        assertThatThrownBy(lease::verify).isInstanceOf(LockLostException.class);
        assertThat(told).succeedsWithin(WAIT);
        assertThat(isFree(NATIVE.lock(name))).isFalse();
        assertThatThrownBy(lease::close).isInstanceOf(LockLostException.class);
        NATIVE.lock(name).acquire(Duration.ofSeconds(5)).close();
    }

    @Test
    void losingTheNativeLockLosesTheLeaseAndClosingFreesTheOther() {
        Lease lease = BRIDGE.lock(name).acquire(WAIT);

        REDIS.command("DEL", REDIS.keys("baton:*" + name).get(0));

        assertThatThrownBy(lease::verify).isInstanceOf(LockLostException.class);
        assertThatThrownBy(lease::close).isInstanceOf(LockLostException.class);
        BATON.lock(name).acquire(WAIT).close();
    }

    @Test
    void aRedissonLockThatIsLostDuringTheNativeWaitGrantsNothing() {
        Lease rival = NATIVE.lock(name).acquire(WAIT);
        CompletableFuture<Lease> waiter = BRIDGE.lock(name).acquireAsync(WAIT);
        await().until(() -> REDIS.command("HEXISTS", name, "mode").equals("1"));

        OLD_CODE.getLock(name).forceUnlock();
        rival.close();

        assertThatThrownBy(waiter::join).hasCauseInstanceOf(LockUnavailableException.class);
        NATIVE.lock(name).acquire(Duration.ofSeconds(5)).close();
    }

    @Test
    void aSilentNativeSideIsUnavailableAndDoesNotKeepOldCodeOut() {
        try (FaultProxy network = FaultProxy.to(REDIS.port());
                Baton bridge = Clients.bridge(CLIENT, network.uri())) {
            network.blackhole();

            assertThatThrownBy(() -> bridge.lock(name).acquire(Duration.ofSeconds(1)))
                    .isInstanceOf(LockUnavailableException.class);

            BATON.lock(name).acquire(WAIT).close();
            network.heal();
        }
    }

    @Test
    void tokensRiseThroughEveryEngineAndBack() {
        List<Long> tokens = Stream.of(BATON, BRIDGE, BATON, BRIDGE, NATIVE, BRIDGE, NATIVE, BRIDGE, BATON)
                .map(baton -> tokenOf(baton.lock(name)))
                .toList();

        assertThat(tokens).isSorted().doesNotHaveDuplicates().allMatch(token -> token < 1L << 53);
    }

    @Test
    void tokensRiseWhereRedissonsClockIsAhead() {
        long ahead = tokenOf(BATON.lock(name)) + HOUR_MICROS;
        REDIS.command("SET", "{" + name + "}:baton_token", Long.toString(ahead));

        List<Long> tokens = Stream.of(BRIDGE, BATON, BRIDGE)
                .map(baton -> tokenOf(baton.lock(name)))
                .toList();

        assertThat(tokens).isSorted().doesNotHaveDuplicates().allMatch(token -> token > ahead);
    }

    @Test
    void tokensRiseWhereTheNativeClockIsAhead() {
        try (RedisServer other = RedisServer.start();
                Baton nativeOnly = Baton.connect(other.uri());
                Baton bridge = Clients.bridge(CLIENT, other.uri())) {
            long ahead = tokenOf(nativeOnly.lock(name)) + HOUR_MICROS;
            other.command("SET", other.keys("baton:*:token").get(0), Long.toString(ahead));

            List<Long> tokens = Stream.of(nativeOnly, bridge, nativeOnly, bridge, BATON, bridge, BATON)
                    .map(baton -> tokenOf(baton.lock(name)))
                    .toList();

            assertThat(tokens).isSorted().doesNotHaveDuplicates().allMatch(token -> token > ahead);
        }
    }

    @Test
    void redissonsTokensRiseAfterRedisLosesThem() {
        long before = tokenOf(BATON.lock(name));
        String record = "{" + name + "}:baton_token";
        assertThat(Long.parseLong(REDIS.command("PTTL", record))).isBetween(1L, 61_000L);

        REDIS.command("DEL", record);

        assertThat(tokenOf(BATON.lock(name))).isGreaterThan(before);
    }
}
