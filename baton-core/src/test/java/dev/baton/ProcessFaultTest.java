package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.test.ChildJvm;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real JVMs that are killed or frozen. */
class ProcessFaultTest extends LockFixture {

    @ParameterizedTest
    @EnumSource(names = {"EXCLUSIVE", "PERMIT"})
    void killedHoldersPlaceGoesToTheNextWaiter(Kind kind) {
        ChildJvm peer = startPeer(SHORT_LEASE);
        long token = hold(peer, kind);
        CompletableFuture<Lease> waiter = enqueue(kind.rival(connect()));
        holdsFor(SHORT_LEASE, () -> !waiter.isDone());

        peer.kill();

        try (Lease next = get(waiter)) {
            assertThat(next.token()).isGreaterThan(token);
        }
    }

    @Test
    void killedReaderExpiresWhileOtherReadersCarryOn() {
        ChildJvm peer = startPeer(SHORT_LEASE);
        hold(peer, Kind.READ);
        Baton baton = connect(builder -> builder.lease(SHORT_LEASE));
        Lease survivor = baton.readLock(NAME).acquire(NO_WAIT);
        assertThat(places(NAME)).isEqualTo(2);

        peer.kill();

        await().until(() -> places(NAME) == 1);
        assertThat(isFree(baton.lock(NAME))).isFalse();
        survivor.close();
        assertThat(isFree(baton.lock(NAME))).isTrue();
    }

    @Test
    void fiftyKilledWaitersDelayTheNextLiveOneByAboutTwoSecondsInAll() {
        ChildJvm peer = startPeer(LONG_LEASE);
        Lease holder = connect().lock(NAME).acquire(PATIENCE);
        peer.awaitLine("ready");
        peer.send("queue 50");
        await().until(() -> places(NAME) == 51);
        CompletableFuture<Lease> live = enqueue(connect().lock(NAME));

        peer.kill();
        long killedAt = redisMicros();
        holder.close();

        try (Lease next = get(live)) {
            // A token is Redis's time of the grant: 2 s for the dead, a heartbeat, and room for a loaded machine.
            assertThat(Duration.ofNanos(1000 * (next.token() - killedAt))).isLessThan(Duration.ofSeconds(4));
        }
    }

    @Test
    void holderFrozenPastItsLeaseKnowsOnWakingAndLeavesTheNewHolderAlone() {
        ChildJvm peer = startPeer(SHORT_LEASE);
        long token = hold(peer, Kind.EXCLUSIVE);
        peer.pause();

        try (Lease next = connect().lock(NAME).acquire(PATIENCE)) {
            peer.send("held?");
            peer.resume();

            assertThat(peer.awaitLine("held ")).isEqualTo("held false");
            await().until(() -> peer.output().lines().anyMatch("lost"::equals));
            peer.send("close PT0S");
            assertThat(peer.awaitLine("Exception")).contains("LockLostException");
            next.verify();
            assertThat(next.token()).isGreaterThan(token);
        }
    }

    @Test
    void closeAfterKeepsOthersOutBeyondTheLeaseAndTheProcess() {
        ChildJvm peer = startPeer(SHORT_LEASE);
        NamedLock rival = connect().lock(NAME);
        hold(peer, Kind.EXCLUSIVE);
        long start = System.nanoTime();

        peer.send("close PT3S");
        peer.awaitLine("closed");
        peer.kill();

        rival.acquire(PATIENCE).close();
        assertThat(since(start)).isGreaterThan(Duration.ofMillis(2990));
    }

    private static long hold(ChildJvm peer, Kind kind) {
        peer.send("hold " + kind);
        return Long.parseLong(peer.awaitLine("token ").substring("token ".length()));
    }

    private long redisMicros() {
        long[] time = redis.command("TIME").lines().mapToLong(Long::parseLong).toArray();
        return time[0] * 1_000_000 + time[1];
    }
}
