package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.test.FaultProxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** When a release waits for Redis's answer, and who may enter before it has left. */
class HandOffTest extends LockFixture {

    private final FaultProxy network = proxy();
    private final Baton baton = connect(network, LONG_LEASE);
    private final Baton rival = connect();

    /** Its futures continue on its I/O thread, which therefore sends no release in the meantime. */
    private final Baton quick = connect(builder -> builder.uri(network.uri()).executor(Runnable::run));

    @Test
    void lastInLineWaitsUntilRedisHasFreedTheLock() {
        for (int round = 0; round < 10; round++) {
            assertThat(closesUnanswered(0)).isFalse();
        }
    }

    @Test
    void holderWithASuccessorDoesNotWait() {
        // Repeated, since only a grant that is closed within its 20 ms turn qualifies.
        await().until(() -> closesUnanswered(1));
    }

    @Test
    void aCallerWhoReturnsAtOnceKeepsTheTurnFor16Passes() {
        // Repeated, since a loaded machine can use up the turn's 20 ms first.
        await().until(() -> {
            Lease first = rival.lock(NAME).acquire(PATIENCE);
            List<Long> tokens = new CopyOnWriteArrayList<>();
            CompletableFuture<Void> done = enqueue(quick.lock(NAME)).thenCompose(lease -> repeat(lease, 20, tokens));
            CompletableFuture<Lease> behind = enqueue(rival.fairLock(NAME));

            first.close();

            int holdsInTurn;
            try (Lease successor = get(behind)) {
                holdsInTurn = tokens.size();
                tokens.add(successor.token());
            }
            get(done);
            assertThat(holdsInTurn).isBetween(1, 17);
            assertThat(tokens).hasSize(21).isSorted().doesNotHaveDuplicates();
            return holdsInTurn == 17;
        });
    }

    @Test
    void aCallerWhoReturnsAfterTheTurnGoesToTheBack() {
        Lease first = rival.lock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> again = enqueue(quick.lock(NAME)).thenCompose(lease -> {
            var unused = lease.closeAsync();
            long closedAt = System.nanoTime();
            await().until(() -> since(closedAt).toMillis() > 20);
            return quick.lock(NAME).acquireAsync(PATIENCE);
        });
        CompletableFuture<Lease> behind = enqueue(rival.fairLock(NAME));

        first.close();

        try (Lease successor = get(behind)) {
            assertThat(successor.isHeld()).isTrue();
            assertThat(again).isNotDone();
        }
        get(again).close();
    }

    @Test
    void aSingleAttemptDoesNotOvertakeTheReleaseBeforeIt() {
        // Repeated, since the turn can end first, and a heartbeat in flight holds any release back.
        await().until(() -> {
            Lease first = rival.lock(NAME).acquire(PATIENCE);
            CompletableFuture<Boolean> foundFree = enqueue(quick.lock(NAME)).thenCompose(lease -> {
                boolean unanswered = lease.closeAsync().isDone();
                return quick.lock(NAME)
                        .acquireAsync(NO_WAIT)
                        .thenCompose(Lease::closeAsync)
                        .handle((closed, refusal) -> unanswered && refusal == null);
            });
            CompletableFuture<Lease> behind = enqueue(rival.fairLock(NAME));

            // The grant names a successor, who has gone by the time it arrives.
            network.subscribers().holdReplies();
            first.close();
            if (!behind.cancel(false)) {
                get(behind).close();
            }
            await().until(() -> places(NAME) <= 1);
            network.heal();

            boolean free = get(foundFree);
            awaitIdle();
            return free;
        });
    }

    @Test
    void aGrantThatExpiresBeforeItsReleaseLeavesIsNoLoss() {
        Baton brief = connect(builder -> builder.lease(SHORT_LEASE).executor(Runnable::run));
        Lease first = rival.lock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> own = enqueue(brief.lock(NAME));
        CompletableFuture<Lease> behind = enqueue(rival.fairLock(NAME));
        CompletableFuture<CountDownLatch> loss = own.thenApply(lease -> {
            CountDownLatch lost = lossOf(lease);
            var unused = lease.closeAsync();
            get(behind).close();
            return lost;
        });

        first.close();

        assertThat(get(loss).getCount()).isOne();
    }

    /** Closes the lease and asks again at once, until that many holds are over. */
    private CompletableFuture<Void> repeat(Lease lease, int holds, List<Long> tokens) {
        tokens.add(lease.token());
        CompletableFuture<Void> closed = lease.closeAsync();
        return holds == 1
                ? closed
                : quick.lock(NAME).acquireAsync(PATIENCE).thenCompose(next -> repeat(next, holds - 1, tokens));
    }

    /** Closes a pushed grant at once, while Redis's replies are held back. Tells whether that close was done. */
    private boolean closesUnanswered(int successors) {
        Lease first = rival.lock(NAME).acquire(PATIENCE);
        CompletableFuture<Boolean> done = enqueue(baton.lock(NAME)).thenApply(lease -> {
            network.commands().holdReplies();
            return lease.closeAsync().isDone();
        });
        List<CompletableFuture<Lease>> behind = Stream.generate(() -> enqueue(rival.fairLock(NAME)))
                .limit(successors)
                .toList();

        first.close();

        boolean unanswered = get(done);
        network.heal();
        behind.forEach(successor -> get(successor).close());
        awaitIdle();
        return unanswered;
    }
}
