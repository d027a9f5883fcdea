package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.test.FaultProxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** When a release waits for Redis's answer. */
class HandOffTest extends LockFixture {

    private final FaultProxy network = proxy();
    private final Baton baton = connect(network, LONG_LEASE);
    private final Baton rival = connect();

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
