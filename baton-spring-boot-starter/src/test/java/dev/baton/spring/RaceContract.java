package dev.baton.spring;

import static dev.baton.spring.Apps.REDIS;
import static dev.baton.spring.Apps.WAIT;
import static dev.baton.spring.Apps.elsewhere;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.LockLostException;
import dev.baton.spring.shop.Ticket;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Accept races against cancel through two instances, in each set-up that defeats a hand-written lock. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RaceContract {

    private static final int RECORDS = 1000;
    private static final int LANES = 8;

    List<String> database;
    Shop first;
    Shop second;

    /** Returns the settings of an empty database. */
    abstract List<String> newDatabase();

    @BeforeAll
    void startInstances() {
        database = newDatabase();
        first = new Shop(database);
        second = new Shop(database);
    }

    @AfterAll
    void stopInstances() {
        Stream.of(first, second).filter(shop -> shop != null).forEach(Shop::close);
    }

    @Test
    void theUsualRedissonRecipeLetsBothWin() {
        assertThat(winners(200, (shop, id) -> shop.service.byRecipe(id, () -> decide(shop.find(id)))))
                .contains(2);
    }

    @Test
    void theAnnotationGivesOneWinner() {
        assertOneWinner((shop, id) -> shop.service.locked(id, () -> decide(shop.find(id))));
    }

    @Test
    void joiningWithNothingReadBeforeGivesOneWinner() {
        assertOneWinner((shop, id) ->
                shop.transaction.execute(status -> shop.service.joining(id, () -> decide(shop.find(id)))));
    }

    @Test
    void anEntityLoadedByOpenInViewGivesOneWinner() {
        assertOneWinner((shop, id) -> shop.inView(() -> {
            Ticket loadedEarlier = shop.find(id);
            return shop.service.locked(id, () -> decide(loadedEarlier));
        }));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOuterTransactionIsRefused(boolean readsFirst) {
        long id = first.newTickets(1);
        assertThatIllegalStateException()
                .isThrownBy(() -> first.transaction.execute(status -> {
                    if (readsFirst) {
                        first.find(id);
                    }
                    return first.lockedIncrement(id);
                }))
                .withMessageContaining("inside a running transaction");
        assertThat(first.storedTotal(id)).isZero();
    }

    @Test
    void aHolderWhoseLeaseEndedDoesNotCommitOverItsRival() {
        long id = first.newTickets(1);
        assertThatThrownBy(() -> first.service.locked(id, () -> {
                    Ticket stale = first.find(id);
                    REDIS.flush();
                    elsewhere(() -> second.lockedIncrement(id)).join();
                    stale.total = 100;
                    return stale;
                }))
                .isInstanceOf(LockLostException.class);
        assertThat(first.storedTotal(id)).isOne();
        assertThat(first.connectionsInUse()).isZero();
    }

    @Test
    void theLeaseIsVerifiedAfterTheFlush() {
        long id = first.newTickets(1);
        assertThatThrownBy(() -> first.service.locked(id, () -> {
                    first.find(id).onFlush = REDIS::flush;
                    return first.increment(id);
                }))
                .isInstanceOf(LockLostException.class);
        assertThat(first.storedTotal(id)).isZero();
    }

    @Test
    void thirtyCallersOnOneNameUseOneConnectionOfTen() {
        long id = first.newTickets(1);
        List<Outcome<Integer>> inUse = Race.run(
                30,
                caller -> first.service.locked(id, () -> {
                    first.increment(id);
                    LockSupport.parkNanos(2_000_000);
                    return first.connectionsInUse();
                }));
        assertThat(inUse.stream().map(Outcome::get)).containsOnly(1);
        assertThat(first.storedTotal(id)).isEqualTo(30);
    }

    private static boolean decide(Ticket ticket) {
        if (!ticket.state.equals("WAITING")) {
            return false;
        }
        ticket.state = "DECIDED";
        ticket.total++;
        return true;
    }

    private void assertOneWinner(BiPredicate<Shop, Long> attempt) {
        assertThat(winners(RECORDS, attempt)).hasSize(RECORDS).containsOnly(1);
    }

    /** Returns how many of the two instances won each record. */
    private List<Integer> winners(int records, BiPredicate<Shop, Long> attempt) {
        long firstId = first.newTickets(records);
        List<CyclicBarrier> starts =
                Stream.generate(() -> new CyclicBarrier(2)).limit(LANES).toList();
        Map<Long, Integer> wins = new ConcurrentHashMap<>();
        Race.run(2 * LANES, caller -> {
                    Shop shop = caller < LANES ? first : second;
                    shop.beforeCommit.set(() -> LockSupport.parkNanos(2_000_000)); // A commit that takes time.
                    for (long id = firstId + caller % LANES; id < firstId + records; id += LANES) {
                        starts.get(caller % LANES).await(WAIT.toSeconds(), TimeUnit.SECONDS);
                        wins.merge(id, attempt.test(shop, id) ? 1 : 0, Integer::sum);
                    }
                    return caller;
                })
                .forEach(Outcome::get);
        assertThat(first.jdbc.queryForObject(
                        "SELECT COUNT(*) FROM ticket WHERE id >= ? AND state = 'DECIDED'", Integer.class, firstId))
                .isEqualTo(records);
        return List.copyOf(wins.values());
    }
}
