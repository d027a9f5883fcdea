package dev.baton.spring;

import static dev.baton.spring.Apps.REDIS;
import static dev.baton.spring.Apps.WAIT;
import static dev.baton.spring.Apps.elsewhere;
import static dev.baton.spring.Apps.pass;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.LockLostException;
import dev.baton.spring.shop.Ticket;
import dev.baton.test.DatabaseServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What every supported database must pass: the races, and on top of them the SQL fence. */
abstract class DatabaseContract extends RaceContract {

    private Shop fenced;
    private Shop fencedRival;

    static List<String> settings(DatabaseServer server) {
        return List.of(
                "spring.datasource.url=" + server.newDatabase(),
                "spring.datasource.username=" + server.username(),
                "spring.datasource.password=" + server.password());
    }

    @BeforeAll
    void startFencedInstances() {
        fenced = new Shop(database, "baton.fence.enabled=true");
        fencedRival = new Shop(database, "baton.fence.enabled=true", "baton.fence.create-table=false");
    }

    @AfterAll
    void stopFencedInstances() {
        Stream.of(fenced, fencedRival).filter(shop -> shop != null).forEach(Shop::close);
    }

    @Test
    void withoutTheFenceAPauseBetweenVerifyAndCommitLosesAnUpdate() {
        assertThat(totalAfterPausedHolder(first, second, id -> second.lockedIncrement(id)))
                .isOne();
    }

    @Test
    void withTheFenceARivalWaitsForThePausedHolder() {
        assertThat(totalAfterPausedHolder(fenced, fencedRival, id -> fencedRival.lockedIncrement(id)))
                .isEqualTo(2);
    }

    @Test
    void withTheFenceASerializableRivalStartsOverAfterItsWait() {
        // MariaDB has this setting on by default from 11.6. To the others, the statement is a comment.
        String strict = "/*M!101108 SET SESSION innodb_snapshot_isolation=ON */";
        try (Shop rival = new Shop(
                database,
                "baton.fence.enabled=true",
                "spring.datasource.hikari.transaction-isolation=TRANSACTION_SERIALIZABLE",
                "spring.datasource.hikari.connection-init-sql=" + strict)) {
            assertThat(totalAfterPausedHolder(fenced, rival, rival::lockedIncrement))
                    .isEqualTo(2);
        }
    }

    @Test
    void withTheFenceOpenInViewSeesThePausedHoldersCommit() {
        assertThat(totalAfterPausedHolder(
                        fenced,
                        fencedRival,
                        id -> fencedRival.inView(() -> {
                            Ticket loadedEarlier = fencedRival.find(id);
                            return fencedRival.service.locked(id, () -> ++loadedEarlier.total);
                        })))
                .isEqualTo(2);
    }

    @Test
    void anEarlierHolderIsRefusedBeforeItsBody() {
        long id = fenced.newTickets(1);
        assertThatThrownBy(() -> asOvertakenHolder(id, () -> {}))
                .isInstanceOf(LockLostException.class)
                .hasMessageContaining("the SQL fence refused token");
    }

    @Test
    void anEarlierHolderIsRefusedEvenIfTheRowWasPruned() {
        long id = fenced.newTickets(1);
        assertThatThrownBy(() -> asOvertakenHolder(id, () -> fenced.jdbc.update("DELETE FROM baton_fence")))
                .isInstanceOf(LockLostException.class);
    }

    @Test
    void aRefusedRequiresNewLeavesItsOuterTransactionIntact() {
        long id = fenced.newTickets(1);
        fenced.lockedIncrement(id);
        fenced.jdbc.update("UPDATE baton_fence SET token = token + 1000000000000");
        fenced.service.reading(id, () -> {
            Ticket outer = fenced.find(id);
            assertThatThrownBy(() -> fenced.service.requiresNew(() -> fenced.increment(id)))
                    .isInstanceOf(LockLostException.class);
            assertThat(fenced.find(id)).isSameAs(outer);
            return outer;
        });
        assertThat(fenced.connectionsInUse()).isZero();
    }

    @Test
    void requiresNewDoesNotWaitForItsOuterTransactionsRow() {
        long id = fenced.newTickets(1);
        fenced.service.locked(id, () -> fenced.service.requiresNew(() -> fenced.increment(id)));
        assertThat(fenced.storedTotal(id)).isOne();
    }

    @Test
    void namesThatACollationWouldConfuseHaveRowsOfTheirOwn() {
        fenced.jdbc.update("DELETE FROM baton_fence");
        fenced.service.locked(List.of("e", "E", "é", "e ", "x".repeat(1000)), () -> true);
        assertThat(fenceRows()).isEqualTo(5);
    }

    @Test
    void firstInsertsThatRaceAndRollBackDoNotDeadlock() {
        long id = fenced.newTickets(1);
        CountDownLatch holding = new CountDownLatch(1);
        CountDownLatch rollBack = new CountDownLatch(1);
        var doomed = elsewhere(() -> fenced.service.locked(id, () -> {
            holding.countDown();
            pass(rollBack);
            throw new IllegalStateException("rolled back");
        }));
        pass(holding);
        // Two more holders in turn lose the lock while they wait for the uncommitted row; the last one keeps it.
        List<CompletableFuture<Integer>> waiting = new ArrayList<>();
        try (Shop third = new Shop(database, "baton.fence.enabled=true")) {
            for (Shop shop : List.of(fencedRival, third)) {
                REDIS.flush();
                waiting.add(elsewhere(() -> shop.lockedIncrement(id)));
                await().pollInterval(Duration.ofMillis(50)).atMost(WAIT).until(() -> shop.connectionsInUse() == 1);
            }
            rollBack.countDown();
            assertThat(doomed).failsWithin(WAIT);
            assertThatThrownBy(waiting.get(0)::join).hasCauseInstanceOf(LockLostException.class);
            assertThat(waiting.get(1)).succeedsWithin(WAIT).isEqualTo(1);
        }
    }

    @Test
    void oldRowsArePrunedAndRecentOnesKept() {
        fenced.jdbc.update("DELETE FROM baton_fence");
        fenced.service.locked("recent", () -> true);
        fenced.jdbc.update("UPDATE baton_fence SET token = token + 1000000000");
        fenced.service.locked(IntStream.range(-600, 0).toArray(), () -> true);
        assertThat(fenceRows()).isEqualTo(601);
        try (Shop unused = new Shop(database, "baton.fence.enabled=true", "baton.fence.retention=1s")) {
            await().atMost(WAIT).until(() -> fenceRows() == 1);
        }
    }

    private int fenceRows() {
        return fenced.jdbc.queryForObject("SELECT COUNT(*) FROM baton_fence", Integer.class);
    }

    /** Takes the lock, loses it to a rival who commits, and only then begins a transaction. */
    private void asOvertakenHolder(long id, Runnable beforeBegin) {
        fenced.context.getBean(Baton.class).lock("ticket:" + id).call(WAIT, () -> {
            REDIS.flush();
            elsewhere(() -> fencedRival.lockedIncrement(id)).join();
            beforeBegin.run();
            return fenced.transaction.execute(status -> {
                throw new AssertionError("The body ran");
            });
        });
    }

    /** Two increments: Redis loses the lock after the first has been verified, and the rival enters. */
    private static int totalAfterPausedHolder(Shop holder, Shop rival, LongConsumer rivalIncrement) {
        long id = holder.newTickets(1);
        AtomicReference<CompletableFuture<?>> rivalCall = new AtomicReference<>();
        holder.beforeCommit.set(() -> {
            REDIS.flush();
            rivalCall.set(elsewhere(() -> {
                rivalIncrement.accept(id);
                return true;
            }));
            // The rival has read the row, or waits at the fence; either way it stays in its transaction.
            await().atMost(WAIT).during(Duration.ofMillis(400)).until(() -> rival.connectionsInUse() == 1);
        });
        try {
            holder.lockedIncrement(id);
        } finally {
            holder.beforeCommit.remove();
        }
        rivalCall.get().join();
        return holder.storedTotal(id);
    }
}
