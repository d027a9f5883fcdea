package dev.baton.redisson;

import static dev.baton.redisson.Clients.BATON;
import static dev.baton.redisson.Clients.LONG_WATCHDOG;
import static dev.baton.redisson.Clients.REDIS;
import static dev.baton.redisson.Clients.WAIT;
import static dev.baton.redisson.Clients.await;
import static dev.baton.redisson.Clients.isFree;
import static dev.baton.redisson.Clients.lock;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.LockInterruptedException;
import dev.baton.LockLostException;
import dev.baton.LockUnavailableException;
import dev.baton.NamedLock;
import dev.baton.spi.LockMode;
import dev.baton.spi.LockRequest;
import dev.baton.test.FaultProxy;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import dev.baton.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** The Redisson engine when callers give up, the network fails or Baton closes. */
class FaultTest {

    static final Duration WATCHDOG = Duration.ofSeconds(2);

    final String name = Clients.newName();

    @AutoClose
    final FaultProxy network = FaultProxy.to(REDIS.port());

    RedissonClient client;
    Baton baton;

    @AfterEach
    void disconnect() {
        network.heal();
        if (baton != null) {
            baton.close();
        }
        if (client != null) {
            client.shutdown();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lock", "fair", "read", "permit"})
    void acquiresThatAreInterruptedCancelledOrTimedOutLeaveNothingHeld(String kind) {
        List<Outcome<Integer>> interruptions = Race.run(2, caller -> {
            Random random = new Random(caller);
            int interrupted = 0;
            for (int round = 0; round < 40; round++) {
                NamedLock lock = lock(BATON, kind, name + round % 8);
                long nanos = random.nextInt(2_000_000);
                interrupted += interruptAfter(nanos, lock) ? 1 : 0;
                CompletableFuture<Lease> pending = lock.acquireAsync(round % 2 == 0 ? WAIT : Duration.ofNanos(nanos));
                LockSupport.parkNanos(nanos);
                pending.cancel(true);
                var unused = pending.thenAccept(Lease::close);
            }
            return interrupted;
        });

        assertThat(interruptions.stream().mapToInt(Outcome::get).sum()).isPositive();
        for (int each = 0; each < 8; each++) {
            lock(BATON, kind.equals("read") ? "lock" : kind, name + each)
                    .acquire(WAIT)
                    .close();
        }
        await().untilAsserted(() -> assertThat(REDIS.keys("*" + name + "*"))
                .allMatch(key -> key.endsWith(":baton_token") || (kind.equals("permit") && key.startsWith(name))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lock", "read", "permit"})
    void aHolderThatIsCutOffIsToldBeforeARivalEnters(String kind) {
        connect(Clients.config(network.uri(), WATCHDOG));
        Lease lease = lock(baton, kind, name).acquire(WAIT);
        CompletableFuture<Boolean> told = new CompletableFuture<>();
        lease.onLost(() -> told.complete(true));

        network.blackhole();

        try (Lease rival =
                lock(BATON, kind.equals("read") ? "lock" : kind, name).acquire(WAIT)) {
            assertThat(told).isDone();
            assertThat(lease.isHeld()).isFalse();
            network.heal();
            assertThatThrownBy(lease::close).isInstanceOf(LockLostException.class);
            rival.verify();
            assertThat(rival.token()).isGreaterThan(lease.token());
        }
    }

    @Test
    void aSilentRedisIsUnavailableAndTheLateGrantIsHandedBack() {
        connect(Clients.config(network.uri(), LONG_WATCHDOG));
        assertThat(isFree(baton.lock(name))).isTrue();
        network.holdReplies();

        assertThatThrownBy(() -> baton.lock(name).acquire(Duration.ofMillis(300)))
                .isInstanceOf(LockUnavailableException.class);
        network.heal();

        BATON.lock(name).acquire(WAIT).close();
    }

    @Test
    void aWaiterWhoseRedisFallsSilentIsNotToldThatTheLockIsBusy() {
        connect(Clients.config(network.uri(), LONG_WATCHDOG));
        try (Lease holder = BATON.lock(name).acquire(WAIT)) {
            CompletableFuture<Lease> waiter = baton.lock(holder.name()).acquireAsync(Duration.ofSeconds(3));
            Clients.awaitSubscriber(name);
            network.blackhole();

            assertThatThrownBy(waiter::join).hasCauseInstanceOf(LockUnavailableException.class);
        }
    }

    @Test
    void anAcquireWhoseReplyIsLostEndsAsOneHold() {
        Config config = Clients.config(network.uri(), LONG_WATCHDOG);
        config.useSingleServer().setTimeout(1000);
        connect(config);
        assertThat(isFree(baton.lock("loads the scripts" + Clients.newName()))).isTrue();
        network.dropNextReply(name);

        baton.lock(name).acquire(WAIT).close();

        assertThat(isFree(BATON.lock(name))).isTrue();
    }

    @Test
    void closingBatonStopsTheWatchdogAndReleasesNothing() {
        connect(Clients.config(network.uri(), WATCHDOG));
        Lease lease = baton.lock(name).acquire(WAIT);

        baton.close();

        assertThat(lease.isHeld()).isFalse();
        assertThat(isFree(BATON.lock(name))).isFalse();
        BATON.lock(name).acquire(WAIT).close();
    }

    @Test
    void aHoldIsKnownToCloseBeforeItsCallerHasIt() {
        client = Clients.client(network.uri(), LONG_WATCHDOG);
        AtomicReference<RedissonEngine> engine = new AtomicReference<>();
        baton = Baton.builder()
                .engine(RedissonEngines.redisson(client)
                        .andThen(built -> engine.updateAndGet(none -> (RedissonEngine) built)))
                .build();
        network.holdReplies();
        CompletableFuture<Boolean> known = engine.get()
                .attempt(new LockRequest(name, LockMode.EXCLUSIVE, 0, 0, "test"), reason -> {})
                .result()
                .thenApply(engine.get().holds::contains);

        network.heal();

        assertThat(known).succeedsWithin(WAIT).isEqualTo(true);
    }

    @Test
    void redissonsWatchdogRenewsTheRLockButNotADelayedRelease() throws Exception {
        connect(Clients.config(network.uri(), WATCHDOG));
        var request = new LockRequest(name, LockMode.EXCLUSIVE, 0, 0, "test");
        Grip unconfirmed = new LockGrip(client, name, new LockScript(client, name, 2000), request, "test");
        assertThat(unconfirmed.take(0).get()).isTrue();

        assertThat(BATON.lock(name).tryAcquire(WATCHDOG.plusMillis(500))).isEmpty();

        unconfirmed.leave(1000).get();
        BATON.lock(name).acquire(WAIT).close();
    }

    @Test
    void moreNamesAreAwaitedThanRedissonHasSubscriptions() throws Exception {
        Config config = Clients.config(network.uri(), LONG_WATCHDOG);
        config.useSingleServer().setSubscriptionConnectionPoolSize(1).setSubscriptionsPerConnection(2);
        connect(config);
        List<String> names =
                IntStream.range(0, 20).mapToObj(each -> name + each).toList();
        Lease all = BATON.lockAll(names).acquire(WAIT);
        List<CompletableFuture<Lease>> waiters =
                names.stream().map(each -> baton.lock(each).acquireAsync(WAIT)).toList();
        assertThat(baton.lock(names.get(19)).tryAcquire(Duration.ofMillis(1200)))
                .isEmpty();

        all.close();

        for (CompletableFuture<Lease> waiter : waiters) {
            waiter.get(20, SECONDS).close();
        }
    }

    @Test
    void aClientThatIsShutDownEndsEvenAnEndlessWait() {
        connect(Clients.config(network.uri(), LONG_WATCHDOG));
        client.shutdown();

        assertThatThrownBy(baton.lock(name).asJavaLock()::lock).isInstanceOf(LockUnavailableException.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"CONFIG SET maxmemory 1", "ACL SETUSER default -evalsha -eval", "ACL SETUSER default -time"})
    void aRefusalThatNeedsAnOperatorEndsTheWaitAtOnce(String misconfiguration) {
        try (RedisServer redis = RedisServer.start()) {
            connect(Clients.config(redis.uri(), LONG_WATCHDOG));
            redis.command(misconfiguration.split(" "));

            assertThat(baton.lock(name).acquireAsync(Duration.ofHours(1)))
                    .failsWithin(WAIT)
                    .withThrowableOfType(ExecutionException.class)
                    .withCauseInstanceOf(LockUnavailableException.class);
        }
    }

    @Test
    void aWatchdogTooShortToRenewIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> connect(Clients.config(network.uri(), Duration.ofMillis(100))))
                .withMessageContaining("lockWatchdogTimeout");
    }

    private void connect(Config config) {
        client = Redisson.create(config);
        baton = Clients.onRedisson(client);
    }

    private static boolean interruptAfter(long nanos, NamedLock lock) throws Exception {
        var caller = new FutureTask<>(() -> {
            try {
                lock.acquire(WAIT).close();
                return false;
            } catch (LockInterruptedException e) {
                return true;
            }
        });
        Thread thread = new Thread(caller);
        thread.start();
        LockSupport.parkNanos(nanos);
        thread.interrupt();
        return caller.get();
    }
}
