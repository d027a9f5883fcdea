package dev.baton.bench.soak;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.test.RedisSentinel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RFencedLock;
import org.redisson.api.RFuture;
import org.redisson.api.RedissonClient;
import org.redisson.client.RedisException;
import org.redisson.config.BaseMasterSlaveServersConfig;
import org.redisson.config.Config;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Redisson's fenced lock under its watchdog, with the care that Baton's starter takes: it asks Redis whether it holds
 * the lock before each commit, and its fence is the transaction's first statement.
 */
final class RedissonLocks implements Locks {

    /** Each proxied connection costs four threads. The pools still grow to their default size. */
    private static final int IDLE_CONNECTIONS = 2;

    private final RedissonClient client;

    RedissonLocks(Topology topology, List<String> addresses, @Nullable Duration lease) {
        String[] uris = addresses.stream().map("redis://"::concat).toArray(String[]::new);
        // A worker may start while Redis is down.
        Config config = new Config().setLazyInitialization(true);
        if (lease != null) {
            config.setLockWatchdogTimeout(lease.toMillis());
        }
        switch (topology) {
            case SINGLE -> config.useSingleServer().setAddress(uris[0]).setConnectionMinimumIdleSize(IDLE_CONNECTIONS);
            case SENTINEL ->
                keepFewIdle(config.useSentinelServers()
                        .setMasterName(RedisSentinel.NAME)
                        .addSentinelAddress(uris));
            case CLUSTER -> keepFewIdle(config.useClusterServers().addNodeAddress(uris));
        }
        client = Redisson.create(config);
    }

    @Override
    public boolean tryWith(String name, Duration maxWait, Consumer<Grant> body) {
        Long token = null;
        try {
            RFencedLock lock = client.getFencedLock(name);
            token = lock.tryLockAndGetToken(maxWait.toMillis(), MILLISECONDS);
            if (token != null) {
                try {
                    body.accept(new FencedGrant(lock, token));
                } finally {
                    lock.unlock();
                }
            }
        } catch (RedisException | IllegalMonitorStateException expected) {
            // The history shows what came of it.
        }
        return token != null;
    }

    @Override
    public void tryWithEach(List<String> names, Consumer<List<Grant>> body) {
        List<FencedGrant> grants = new ArrayList<>();
        try {
            // Without the explicit zero, an attempt waits for as long as it takes.
            Map<RFencedLock, RFuture<Long>> attempts = new LinkedHashMap<>();
            names.stream()
                    .map(client::getFencedLock)
                    .forEach(lock -> attempts.put(lock, lock.tryLockAndGetTokenAsync(0, MILLISECONDS)));
            attempts.forEach((lock, attempt) -> {
                Long token = Locks.outcome(attempt, RedissonLocks::isExpected);
                if (token != null) {
                    grants.add(new FencedGrant(lock, token));
                }
            });
            body.accept(List.copyOf(grants));
        } catch (RedisException expected) {
            // The history shows what came of it.
        }
        grants.stream()
                .map(grant -> grant.lock.unlockAsync())
                .toList()
                .forEach(release -> Locks.outcome(release, RedissonLocks::isExpected));
    }

    @Override
    public void close() {
        client.shutdown();
    }

    /** Its futures fail with whatever went wrong, such as Netty's exceptions, which only its blocking calls wrap. */
    private static boolean isExpected(Throwable failure) {
        return failure instanceof Exception;
    }

    private static void keepFewIdle(BaseMasterSlaveServersConfig<?> servers) {
        servers.setMasterConnectionMinimumIdleSize(IDLE_CONNECTIONS);
        servers.setSlaveConnectionMinimumIdleSize(IDLE_CONNECTIONS);
    }

    private record FencedGrant(RFencedLock lock, long token) implements Grant {

        @Override
        public String name() {
            return lock.getName();
        }

        @Override
        public boolean isHeld() {
            return lock.isHeldByCurrentThread();
        }

        @Override
        public CompletableFuture<Boolean> isHeldAsync() {
            return lock.isHeldByThreadAsync(Thread.currentThread().getId())
                    .toCompletableFuture()
                    .exceptionally(failure -> false);
        }

        @Override
        public void onLost(Runnable callback) {
            throw new UnsupportedOperationException("Redisson does not report a lost lock");
        }

        @Override
        public long increment(Rows rows, boolean fenced) {
            return new TransactionTemplate(rows.newManager()).execute(transaction -> {
                require(!fenced || rows.raiseToken(lock.getName(), token));
                long written = rows.increment(lock.getName());
                require(isHeld());
                return written;
            });
        }

        private static void require(boolean stillOwner) {
            if (!stillOwner) {
                throw new IllegalMonitorStateException("The lock is lost");
            }
        }
    }
}
