package dev.baton.spring;

import static dev.baton.spring.Fleet.Engine.BRIDGE;
import static dev.baton.spring.Fleet.Engine.NATIVE;
import static dev.baton.spring.Fleet.Engine.REDISSON;
import static dev.baton.spring.Fleet.JDBC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Lease;
import dev.baton.LockLostException;
import dev.baton.spring.Fleet.Engine;
import dev.baton.spring.Fleet.Instance;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.springframework.jdbc.core.JdbcTemplate;

/** Transactions and the SQL fence on each engine, and on the mixtures that an upgrade passes through. */
class RollingUpgradeTest {

    static final int ROUNDS = 10;

    final String key = UUID.randomUUID().toString();

    @BeforeEach
    void insertCounter() {
        JDBC.update("INSERT INTO counter VALUES (?, 0)", key);
    }

    @Test
    void noUpdateIsLostAndTheFenceAcceptsOnTheWayToNativeAndBack() {
        List<List<Runnable>> steps = List.of(
                List.of(this::byHand, on(REDISSON)),
                List.of(this::byHand, on(BRIDGE)),
                List.of(on(REDISSON), on(BRIDGE)),
                List.of(on(BRIDGE), on(NATIVE)),
                List.of(on(NATIVE), on(NATIVE)),
                List.of(on(NATIVE), on(BRIDGE)),
                List.of(on(BRIDGE), on(REDISSON)),
                List.of(on(REDISSON), this::byHand));

        for (int step = 0; step < steps.size(); step++) {
            race(steps.get(step));
            assertThat(total()).as("step %d", step).isEqualTo((step + 1) * 4 * ROUNDS);
        }
    }

    /** The reason for the bridge. */
    @Test
    void theNativeEngineDoesNotExcludeRedissonCode() {
        RLock old = oldLock();

        assertThat(NATIVE.first().inTransaction(key, () -> old.tryLock())).isTrue();

        old.unlock();
    }

    @ParameterizedTest
    @EnumSource
    void theFenceRecordsEachEnginesToken(Engine engine) {
        long token = engine.first().inTransaction(key, () -> Lease.current().token());

        assertThat(JDBC.queryForList("SELECT token FROM baton_fence", Long.class))
                .contains(token);
    }

    @ParameterizedTest
    @EnumSource
    void aLockThatIsLostUnnoticedRollsTheTransactionBack(Engine engine) {
        Instance instance = engine.first();

        assertThatThrownBy(() -> instance.inTransaction(key, () -> {
                    Fleet.evict(key);
                    return increment(instance.jdbc());
                }))
                .isInstanceOf(LockLostException.class);

        assertThat(total()).isZero();
    }

    private void race(List<Runnable> versions) {
        Race.run(4, caller -> {
                    for (int round = 0; round < ROUNDS; round++) {
                        versions.get(caller % 2).run();
                    }
                    return true;
                })
                .forEach(Outcome::get);
    }

    private Runnable on(Engine engine) {
        Instance instance = engine.first();
        return () -> instance.inTransaction(key, () -> increment(instance.jdbc()));
    }

    private void byHand() {
        RLock lock = oldLock();
        lock.lock();
        try {
            increment(JDBC);
        } finally {
            lock.unlock();
        }
    }

    private RLock oldLock() {
        return REDISSON.second().context().getBean(RedissonClient.class).getLock(Ask.nameOf(key));
    }

    private int increment(JdbcTemplate jdbc) {
        int seen = jdbc.queryForObject("SELECT total FROM counter WHERE name = ?", Integer.class, key);
        LockSupport.parkNanos(1_000_000);
        return jdbc.update("UPDATE counter SET total = ? WHERE name = ?", seen + 1, key);
    }

    private int total() {
        return JDBC.queryForObject("SELECT total FROM counter WHERE name = ?", Integer.class, key);
    }
}
