package dev.baton;

import static dev.baton.LockFixture.NAME;
import static dev.baton.LockFixture.PATIENCE;
import static dev.baton.LockFixture.await;
import static dev.baton.LockFixture.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.test.Outcome;
import dev.baton.test.Race;
import dev.baton.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Scenarios that every kind of deployment must pass. */
final class Deployments {

    private static final int NAMES = 40;

    private Deployments() {}

    /** Races two processes over enough names to use every lane, through every kind of lock. */
    static void everythingWorks(Baton one, Baton other) {
        int[] counts = new int[NAMES];
        Race.run(8, caller -> {
                    Baton baton = caller % 2 == 0 ? one : other;
                    for (int i = 0; i < NAMES; i++) {
                        int slot = i;
                        String name = "name-" + slot;
                        NamedLock lock = caller < 4
                                ? baton.lock(name)
                                : caller < 6 ? baton.fairLock(name) : baton.lockAll(List.of(name, "all"));
                        lock.call(PATIENCE, () -> {
                            int seen = counts[slot];
                            Lease.current().verify();
                            counts[slot] = seen + 1;
                            return null;
                        });
                        baton.readLock(name).acquire(PATIENCE).close();
                        baton.semaphore("pool", 2).acquire(PATIENCE).close();
                    }
                    return null;
                })
                .forEach(Outcome::get);
        assertThat(counts).containsOnly(8);
    }

    /** Holds {@link LockFixture#NAME} with a rival waiting, and checks both across the event. */
    static void holderKeepsItsLockAcross(Baton holding, Baton waiting, RedisServer primary, Runnable event) {
        Lease holder = holding.lock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> rival = waiting.lock(NAME).acquireAsync(Duration.ofMinutes(2));
        await().until(() -> primary.command("TYPE", LockFixture.key(NAME)).equals("hash"));

        event.run();

        await().ignoreExceptionsInstanceOf(LockUnavailableException.class).untilAsserted(holder::verify);
        assertThat(rival).isNotDone();
        holder.close();
        try (Lease next = get(rival)) {
            assertThat(next.token()).isGreaterThan(holder.token());
        }
    }

    /** Counts the calls of one command, also from scripts. */
    static long calls(RedisServer server, String command) {
        Matcher calls =
                Pattern.compile("cmdstat_" + command + ":calls=(\\d+)").matcher(server.command("INFO", "commandstats"));
        return calls.find() ? Long.parseLong(calls.group(1)) : 0;
    }

    /** Sharded channels and their ACL rules came with Redis 7. */
    static boolean hasShardedChannels(RedisServer server) {
        return !server.command("INFO", "server").contains("redis_version:6.");
    }
}
