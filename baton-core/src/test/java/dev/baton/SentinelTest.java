package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.test.RedisSentinel;
import dev.baton.test.RedisServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SentinelTest extends LockFixture {

    @Test
    void everythingWorksWithReplicasAcknowledgingByDefault() {
        RedisSentinel group = closeLater(RedisSentinel.start(1));

        Deployments.everythingWorks(connect(group), connect(group));

        assertThat(Deployments.calls(group.primary(), "wait")).isPositive();
    }

    @Test
    void holderKeepsItsLockWhenThePrimaryDiesAndLeavesNoReplica() {
        RedisSentinel group = closeLater(RedisSentinel.start(1));
        RedisServer old = group.primary();

        Deployments.holderKeepsItsLockAcross(connect(group), connect(group), old, () -> {
            old.stop();
            group.awaitNewPrimary(old);
        });
    }

    @Test
    void holderKeepsItsLockWhenTheOldPrimaryStaysWritable() {
        RedisSentinel group = closeLater(RedisSentinel.start(2));

        Deployments.holderKeepsItsLockAcross(connect(group), connect(group), group.primary(), group::failover);
    }

    @Test
    void frozenPrimaryAndDeadSentinelAreLeftBehind() {
        RedisSentinel group = closeLater(RedisSentinel.start(2));
        RedisServer old = group.primary();
        Baton baton = connect(group);
        long before = tokenOfOneHold(baton.lock(NAME));

        old.pause();
        group.awaitNewPrimary(old);
        group.sentinels().get(0).stop();

        assertThat(tokenOfOneHold(baton.lock(NAME))).isGreaterThan(before);
        assertThat(isFree(connect(group).lock(NAME))).isTrue();
    }

    @Test
    void deadFormerPrimaryIsNotAwaitedAsAReplica() {
        RedisSentinel group = closeLater(RedisSentinel.start(1));
        RedisServer old = group.primary();
        Baton baton = connect(group);
        // Listed as a replica after this failover, and not marked down for as long as the test runs.
        group.sentinels()
                .forEach(each ->
                        each.command("SENTINEL", "SET", RedisSentinel.NAME, "down-after-milliseconds", "90000"));
        old.stop();

        group.failover();

        baton.lock(NAME).acquire(PATIENCE).close();
    }

    @Test
    void returningReplicaIsAwaitedOnlyOnceItHasSynced() {
        RedisSentinel group = closeLater(RedisSentinel.start(1));
        RedisServer primary = group.primary();
        primary.command("CONFIG", "SET", "repl-diskless-sync", "yes");
        primary.command("CONFIG", "SET", "repl-diskless-sync-delay", "600");
        group.replicas().get(0).restart();
        await().until(() -> group.sentinels().stream()
                .map(sentinel -> sentinel.command("SENTINEL", "REPLICAS", RedisSentinel.NAME))
                .allMatch(replica -> replica.contains("master-link-status\nerr") && !replica.contains("s_down")));
        NamedLock lock = connect(group).lock(NAME);

        assertThat(isFree(lock)).isTrue();

        primary.command("CONFIG", "SET", "repl-diskless-sync-delay", "0");
        awaitAcknowledgement(lock, primary);
    }

    @Test
    void acknowledgementStaysOnAfterAWaitHasReachedADemotedPrimary() {
        RedisSentinel group = closeLater(RedisSentinel.start(1));
        RedisServer primary = group.primary();
        NamedLock lock = connect(group).lock(NAME);

        primary.command("REPLICAOF", "127.0.0.1", Integer.toString(redis.port()));
        assertThatThrownBy(() -> lock.acquire(NO_WAIT)).hasMessageContaining("READONLY");
        primary.command("REPLICAOF", "NO", "ONE");

        awaitAcknowledgement(lock, primary);
    }

    @Test
    void defaultsWorkWhereWaitIsDenied() {
        RedisSentinel group = closeLater(RedisSentinel.start(1));
        group.primary().command("ACL", "SETUSER", "default", "-wait");

        Deployments.everythingWorks(connect(group), connect(group));

        assertThat(Deployments.calls(group.primary(), "wait")).isZero();
    }

    private static void awaitAcknowledgement(NamedLock lock, RedisServer primary) {
        primary.command("CONFIG", "RESETSTAT");
        await().until(() -> tokenOfOneHold(lock) > 0 && Deployments.calls(primary, "wait") > 0);
    }

    private Baton connect(RedisSentinel group) {
        return connect(builder -> builder.uri(group.uri()).commandTimeout(Duration.ofSeconds(5)));
    }
}
