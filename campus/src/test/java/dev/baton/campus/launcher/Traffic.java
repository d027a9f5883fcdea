package dev.baton.campus.launcher;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.LockException;
import dev.baton.campus.support.Api;
import dev.baton.test.RedisServer;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;

/** Gives the lock console something to show, until the demo ends. */
final class Traffic {

    private static final Duration PATIENCE = Duration.ofDays(1);

    private interface Round {
        void run() throws InterruptedException;
    }

    private Traffic() {}

    static void start(RedisServer redis, Api first, Api second) {
        Baton office =
                Baton.builder().uri(redis.uri()).application("back-office").build();
        for (int i = 1; i <= 6; i++) {
            int team = i;
            repeat("member-" + team, () -> (team % 2 == 0 ? first : second).help(team, 24 + team % 3 / 2));
        }
        // Slow work on two teams' locks, behind which those members' requests queue.
        for (int team : new int[] {24, 25}) {
            repeat("audit-team-" + team, () -> office.lock("team:1:" + team).call(PATIENCE, () -> dawdle(3_000)));
        }
        // Each of these hangs with the lock until an operator revokes it, and then the other has its turn.
        for (String worker : new String[] {"export-worker-1", "export-worker-2"}) {
            repeat(worker, () -> {
                try (Lease lease = office.fairLock("export:term-1").acquire(PATIENCE)) {
                    CountDownLatch revoked = new CountDownLatch(1);
                    lease.onLost(revoked::countDown);
                    revoked.await();
                }
            });
        }
    }

    private static void repeat(String name, Round round) {
        Thread thread = new Thread(() -> repeat(round), name);
        thread.setDaemon(true);
        thread.start();
    }

    private static void repeat(Round round) {
        try {
            while (true) {
                try {
                    round.run();
                } catch (LockException | UncheckedIOException expected) {
                    // The lock was revoked, or the demo is stopping.
                }
                dawdle(1_000);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static long dawdle(long mostMillis) throws InterruptedException {
        long millis = ThreadLocalRandom.current().nextLong(mostMillis / 5, mostMillis);
        Thread.sleep(millis);
        return millis;
    }
}
