package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.test.RedisCluster;
import dev.baton.test.RedisServer;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A node whose slot is migrating refuses a script every key that is absent, even one that the script just deleted. */
class SlotMigrationTest extends LockFixture {

    @Test
    void uncontendedHolderKeepsItsLockWhenTheFirstRivalArrivesDuringAMigration() {
        RedisCluster cluster = closeLater(RedisCluster.start(2, 0));
        RedisServer source = cluster.primaryOf(key(NAME));
        RedisServer target = cluster.primaries().get(1 - cluster.primaries().indexOf(source));
        Baton holding = connect(builder -> builder.cluster(cluster.uris()));
        Baton waiting = connect(builder -> builder.cluster(cluster.uris()));
        Lease holder = holding.lock(NAME).acquire(PATIENCE);

        var migration = cluster.beginMigration(key(NAME), target);
        CompletableFuture<Lease> rival = waiting.lock(NAME).acquireAsync(LONG_LEASE);
        assertThatThrownBy(() -> waiting.lock(NAME).acquire(NO_WAIT)).isInstanceOf(LockException.class);
        assertThat(source.keys("*:lock:*")).containsExactly(key(NAME));
        migration.finish();

        await().until(() -> target.command("TYPE", key(NAME)).equals("hash"));
        holder.verify();
        assertThat(rival).isNotDone();
        holder.close();
        get(rival).close();
    }
}
