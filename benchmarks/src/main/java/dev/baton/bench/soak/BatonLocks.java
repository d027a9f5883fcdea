package dev.baton.bench.soak;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.Lease;
import dev.baton.LockException;
import dev.baton.spring.TransactionGuard;
import dev.baton.spring.internal.tx.SqlFence;
import dev.baton.spring.internal.tx.TransactionRules;
import dev.baton.test.RedisSentinel;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionTemplate;

/** Baton with the starter's commit guard and fence. They are wired by hand, so that a killed worker is soon back. */
final class BatonLocks implements Locks {

    /** One thread spares a burst a thread switch for each lock. */
    private final ExecutorService callbacks = Executors.newSingleThreadExecutor();

    private final Baton baton;
    private final Map<Boolean, TransactionTemplate> transactions = new ConcurrentHashMap<>();

    BatonLocks(Topology topology, List<String> addresses, @Nullable Duration lease) {
        BatonBuilder builder = Baton.builder().failFast(false).executor(callbacks);
        if (lease != null) {
            builder.lease(lease);
        }
        baton = switch (topology) {
            case SINGLE -> builder.uri("redis://" + addresses.get(0)).build();
            case SENTINEL ->
                builder.uri("redis-sentinel://" + String.join(",", addresses) + "#" + RedisSentinel.NAME)
                        .build();
            case CLUSTER ->
                builder.cluster(addresses.stream().map("redis://"::concat).toArray(String[]::new))
                        .build();
        };
    }

    @Override
    public boolean tryWith(String name, Duration maxWait, Consumer<Grant> body) {
        AtomicBoolean ran = new AtomicBoolean();
        try {
            return baton.lock(name).call(maxWait, () -> {
                ran.set(true);
                body.accept(new LeaseGrant(Lease.current()));
                return true;
            });
        } catch (LockException expected) {
            return ran.get();
        }
    }

    @Override
    public void tryWithEach(List<String> names, Consumer<List<Grant>> body) {
        List<Lease> leases = names.stream().map(name -> baton.lock(name).acquireAsync(Duration.ZERO)).toList().stream()
                .map(attempt -> Locks.outcome(attempt, LockException.class::isInstance))
                .filter(Objects::nonNull)
                .toList();
        body.accept(leases.stream().<Grant>map(LeaseGrant::new).toList());
        leases.stream()
                .map(Lease::closeAsync)
                .toList()
                .forEach(release -> Locks.outcome(release, LockException.class::isInstance));
    }

    @Override
    public void close() {
        baton.close();
        callbacks.shutdown();
    }

    private static TransactionGuard guard(boolean fenced) {
        return new TransactionRules(false, fenced ? new SqlFence(true, Duration.ofDays(1), Clock.systemUTC()) : null);
    }

    private final class LeaseGrant implements Grant {
        private final Lease lease;

        LeaseGrant(Lease lease) {
            this.lease = lease;
        }

        @Override
        public String name() {
            return lease.name();
        }

        @Override
        public long token() {
            return lease.token();
        }

        @Override
        public boolean isHeld() {
            return lease.isHeld();
        }

        @Override
        public void onLost(Runnable callback) {
            lease.onLost(callback);
        }

        @Override
        public long increment(Rows rows, boolean fenced) {
            return transactions
                    .computeIfAbsent(
                            fenced, key -> new TransactionTemplate(guard(fenced).guard(rows.newManager())))
                    .execute(transaction -> rows.increment(lease.name()));
        }
    }
}
