package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.test.ChildJvm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class FairLockTest extends LockFixture {

    private final Baton one = connect();
    private final Baton other = connect();

    @Test
    void callersEnterInArrivalOrderAcrossProcessesHoweverLongTheyWaited() {
        Lease holder = one.fairLock(NAME).acquire(PATIENCE);
        List<Integer> order = new ArrayList<>();
        List<CompletableFuture<Void>> callers = new ArrayList<>();
        for (Baton process : List.of(one, other, one, one, other, other, one, other)) {
            int arrival = callers.size();
            callers.add(enqueue(process.fairLock(NAME)).thenAccept(lease -> {
                order.add(arrival);
                lease.close();
            }));
        }
        holdsFor(Duration.ofMillis(2500), () -> places(NAME) == 9); // Longer than a place lasts without heartbeats.

        holder.close();

        callers.forEach(LockFixture::get);
        assertThat(order).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
    }

    @Test
    void callerInAnotherJvmEntersBetweenTwoInThisOne() {
        ChildJvm peer = startPeer(LONG_LEASE);
        peer.awaitLine("ready");
        Lease first = one.fairLock(NAME).acquire(PATIENCE);
        peer.send("hold FAIR");
        await().until(() -> places(NAME) == 2);
        CompletableFuture<Lease> third = enqueue(one.fairLock(NAME));

        first.close();

        peer.awaitLine("token ");
        assertThat(third).isNotDone();
        peer.send("close PT0S");
        get(third).close();
    }

    @Test
    void waiterThatLeavesTheMiddleKeepsTheOthersInOrder() {
        Lease holder = one.fairLock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> first = enqueue(other.fairLock(NAME));
        CompletableFuture<Lease> leaving = enqueue(one.fairLock(NAME));
        CompletableFuture<Lease> last = enqueue(other.fairLock(NAME));

        leaving.cancel(false);
        holder.close();

        Lease second = get(first);
        assertThat(last).isNotDone();
        second.close();
        get(last).close();
    }

    @Test
    void holderThatComesStraightBackDoesNotOvertake() {
        Lease holder = one.fairLock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> waiter = enqueue(other.fairLock(NAME));

        holder.close();

        assertThat(isFree(one.fairLock(NAME))).isFalse();
        assertThat(isFree(one.lock(NAME))).isFalse();
        get(waiter).close();
    }
}
