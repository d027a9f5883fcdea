package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.test.RedisServer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Acknowledgement behind a single endpoint. */
class ReplicaAckTest extends LockFixture {

    private RedisServer replica;

    @BeforeEach
    void attachReplica() {
        redis.command("CONFIG", "SET", "repl-diskless-sync-delay", "0");
        replica = closeLater(RedisServer.start("--replicaof", "127.0.0.1", Integer.toString(redis.port())));
        await().until(() -> redis.command("INFO", "replication").contains("state=online"));
    }

    @Test
    void replicaHasTheLockByTheTimeItIsGranted() {
        try (Lease lease = connectWithAcks().lock(NAME).acquire(PATIENCE)) {
            assertThat(replica.command("GET", key(NAME))).contains(" " + lease.token() + " ");
        }
    }

    @Test
    void stalledReplicaMakesTheLockUnavailableAndLeavesNothingHeld() {
        Baton baton = connectWithAcks();
        replica.pause();

        assertThatThrownBy(() -> baton.lock(NAME).acquire(NO_WAIT))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("replicas did not acknowledge");
        assertThatThrownBy(() -> baton.lock(NAME).acquire(Duration.ofMillis(1500)))
                .isInstanceOf(LockUnavailableException.class);

        awaitIdle();
        replica.resume();
        baton.lock(NAME).acquire(PATIENCE).close();
    }

    @Test
    void pushedGrantIsNotUsedBeforeAReplicaHasIt() {
        Lease holder = connect().lock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> waiter = enqueue(connectWithAcks().lock(NAME));
        replica.pause();

        holder.close();

        holdsFor(Duration.ofMillis(1500), () -> !waiter.isDone());
        replica.resume();
        get(waiter).close();
    }

    @Test
    void explicitAcknowledgementFailsClearlyWhereWaitIsDenied() {
        Baton baton = connectWithAcks();
        redis.command("ACL", "SETUSER", "default", "-wait");

        assertThatThrownBy(() -> baton.lock(NAME).acquire(PATIENCE))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("NOPERM");
    }

    @Test
    void endpointThatIsAReplicaForAWhileIsWaitedOut() {
        Baton baton = connect(builder -> builder.uri(replica.uri()));
        CompletableFuture<Lease> lease = baton.lock(NAME).acquireAsync(LONG_LEASE);
        await().until(() -> replica.command("INFO", "errorstats").contains("READONLY"));

        replica.command("REPLICAOF", "NO", "ONE");

        get(lease).close();
    }

    private Baton connectWithAcks() {
        return connect(builder -> builder.replicaAcks(1));
    }
}
