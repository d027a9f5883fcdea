package dev.baton;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.internal.engine.EngineProbe;
import dev.baton.internal.redis.Keyspace;
import dev.baton.spi.LockEngine;
import dev.baton.test.ChildJvm;
import dev.baton.test.FaultProxy;
import dev.baton.test.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Gives each test a Redis of its own, and checks afterwards that nothing is left held, awaited or renewed. Two {@link
 * Baton}s share nothing but Redis, so each stands for a process.
 */
@Execution(ExecutionMode.CONCURRENT)
abstract class LockFixture {

    static final String NAME = "job";
    static final Duration NO_WAIT = Duration.ZERO;

    /** Bounds what should happen soon, with room for a loaded machine. */
    static final Duration PATIENCE = Duration.ofSeconds(20);

    /** Outlasts {@link #PATIENCE}, so that expiry cannot stand in for a release that is missing. */
    static final Duration LONG_LEASE = Duration.ofSeconds(60);

    static final Duration SHORT_LEASE = Duration.ofSeconds(2);

    final RedisServer redis = RedisServer.start();
    private final List<LockEngine> engines = new ArrayList<>();
    private final List<AutoCloseable> resources = new ArrayList<>(List.of(redis));

    @BeforeAll
    static void recordWarnings() {
        Warnings.record();
    }

    @AfterEach
    void nothingIsLeftBehind() throws Exception {
        try {
            awaitIdle();
        } finally {
            for (int i = resources.size() - 1; i >= 0; i--) {
                resources.get(i).close();
            }
        }
    }

    void awaitIdle() {
        await().untilAsserted(
                        () -> assertThat(redis.keys("*:lock:*")).as("lock keys").isEmpty());
        await().alias("engines keep nothing").until(() -> engines.stream().allMatch(EngineProbe::isIdle));
    }

    Baton connect() {
        return connect(builder -> builder);
    }

    Baton connect(FaultProxy network, Duration lease) {
        return connect(builder -> builder.uri(network.uri()).lease(lease));
    }

    Baton connect(UnaryOperator<BatonBuilder> settings) {
        BatonBuilder builder = Baton.builder()
                .uri(redis.uri())
                .lease(LONG_LEASE)
                .commandTimeout(PATIENCE)
                .shutdownTimeout(Duration.ZERO)
                .engine(context -> {
                    LockEngine engine = context.nativeEngine().get();
                    engines.add(engine);
                    return engine;
                });
        return closeLater(settings.apply(builder).build());
    }

    /** Connects a Baton that the test closes under open leases, which its engine then still knows. */
    Baton connectUnchecked(UnaryOperator<BatonBuilder> settings) {
        return connect(builder ->
                settings.apply(builder).engine(context -> context.nativeEngine().get()));
    }

    FaultProxy proxy() {
        return closeLater(FaultProxy.to(redis.port()));
    }

    ChildJvm startPeer(Duration lease) {
        return closeLater(ChildJvm.start(Peer.class, redis.uri(), lease.toString()));
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        resources.add(resource);
        return resource;
    }

    static String key(String name) {
        return new String(new Keyspace("baton").key("lock:", name), UTF_8);
    }

    /** Counts the holders and waiters that Redis has for a name. */
    int places(String name) {
        String script = "local form = redis.call('TYPE', KEYS[1]).ok "
                + "return form == 'hash' and redis.call('HLEN', KEYS[1]) - 1 or form == 'string' and 1 or 0";
        return Integer.parseInt(redis.command("EVAL", script, "1", key(name)));
    }

    /** Asks for a busy lock, and returns once the request has its place in Redis. */
    CompletableFuture<Lease> enqueue(NamedLock lock) {
        int before = places(NAME);
        CompletableFuture<Lease> lease = lock.acquireAsync(LONG_LEASE);
        await().until(() -> places(NAME) > before);
        return lease;
    }

    /** Counts the calls of one command, also from scripts. */
    long calls(String command) {
        return Deployments.calls(redis, command);
    }

    static boolean isFree(NamedLock lock) {
        Optional<Lease> lease = lock.tryAcquire(NO_WAIT);
        lease.ifPresent(Lease::close);
        return lease.isPresent();
    }

    static long tokenOfOneHold(NamedLock lock) {
        try (Lease lease = lock.acquire(PATIENCE)) {
            return lease.token(NAME);
        }
    }

    static CountDownLatch lossOf(Lease lease) {
        CountDownLatch lost = new CountDownLatch(1);
        lease.onLost(lost::countDown);
        return lost;
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(PATIENCE);
    }

    static void await(CountDownLatch latch) {
        await().until(() -> latch.getCount() == 0);
    }

    /** Asserts that the condition is true each time it is looked at during the period. */
    static void holdsFor(Duration period, Callable<Boolean> condition) {
        long start = System.nanoTime();
        await().until(() -> {
            assertThat(condition.call()).as("condition after %s", since(start)).isTrue();
            return since(start).compareTo(period) >= 0;
        });
    }

    /** Lets other threads run between a read and its write. */
    static void widenRace() {
        LockSupport.parkNanos(50_000);
    }

    static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }

    /** Returns the future's value, or throws its own failure. */
    static <T> T get(Future<T> future) {
        try {
            return future.get(PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } catch (InterruptedException | TimeoutException e) {
            throw new AssertionError("The future did not complete", e);
        }
    }
}
