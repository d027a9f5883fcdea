package dev.baton;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.test.FaultProxy;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** These keep the processors busy, so they run apart from the tests that count on short leases. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class ScaleTest extends LockFixture {

    @Test
    void tenThousandAcquiresThatAreInterruptedTimedOutOrCancelledLeaveNothingHeldOrRenewed() {
        List<Baton> processes = List.of(connect(), connect());
        ScheduledExecutorService interrupter = Executors.newSingleThreadScheduledExecutor();
        closeLater(interrupter::shutdownNow);
        Map<String, Integer> endings = new ConcurrentHashMap<>();

        Race.run(20, caller -> {
                    Random random = new Random(caller);
                    long span = 0;
                    for (int round = 0; round < 500; round++) {
                        NamedLock lock = anyLock(processes.get(caller % 2), random);
                        if (round % 10 == 0) { // The moments should cover an acquire, however fast the machine is.
                            long start = System.nanoTime();
                            lock.acquire(LONG_LEASE).close();
                            span = since(start).toNanos();
                        }
                        long moment = 1 + random.nextLong(span);
                        endings.merge(abortedAcquire(lock, random.nextInt(3), moment, interrupter), 1, Integer::sum);
                    }
                    return null;
                })
                .forEach(Outcome::get);

        assertThat(endings).containsKeys("acquired", "interrupted", "timed out", "cancelled");
        awaitIdle();
    }

    @Test
    void fiveThousandNamesAwaitedAtOnceAreAllServedOnTwoConnections() {
        FaultProxy network = proxy();
        Baton waiting = connect(network, LONG_LEASE);
        List<Lease> held = getAll(acquireNames(connect(), 5000));
        List<CompletableFuture<Lease>> waiters = acquireNames(waiting, 5000);
        await().until(() -> places("name-4999") == 2);
        assertThat(waiters).noneMatch(CompletableFuture::isDone);

        getAll(held.stream().map(Lease::closeAsync).toList());

        List<Lease> served = getAll(waiters);
        assertThat(network.connections()).isEqualTo(2);
        getAll(served.stream().map(Lease::closeAsync).toList());
    }

    @Test
    void keyOfTheWrongTypeAmongAThousandLocksFailsOnlyItsOwn() {
        Duration lease = Duration.ofSeconds(3);
        Baton baton = connect(builder -> builder.lease(lease));
        List<Lease> leases = getAll(acquireNames(baton, 1000));
        Lease spoiled = leases.get(500);
        String key = key(spoiled.name());

        redis.command("EVAL", "redis.call('DEL', KEYS[1]) redis.call('LPUSH', KEYS[1], 'x')", "1", key);

        await(lossOf(spoiled));
        List<Lease> others = leases.stream().filter(other -> other != spoiled).toList();
        holdsFor(lease, () -> others.stream().allMatch(Lease::isHeld));
        assertThatThrownBy(spoiled::close).isInstanceOf(LockLostException.class);
        getAll(others.stream().map(Lease::closeAsync).toList());

        List<CompletableFuture<Lease>> again = acquireNames(baton, 1000);
        assertThatThrownBy(() -> get(again.get(500)))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContainingAll("name-500", "WRONGTYPE");
        getAll(IntStream.range(0, 1000)
                .filter(i -> i != 500)
                .mapToObj(i -> get(again.get(i)).closeAsync())
                .toList());
        assertThat(redis.command("LPOP", key)).isEqualTo("x");
    }

    @Test
    void idleNamesLeaveOnlyOneCounterPerLaneAndCauseNoTraffic() {
        Baton baton = connect();

        getAll(getAll(acquireNames(baton, 2000)).stream().map(Lease::closeAsync).toList());

        assertThat(redis.keys("*")).hasSize(16).allMatch(key -> key.endsWith(":token"));
        long scripts = calls("evalsha");
        holdsFor(Duration.ofMillis(600), () -> calls("evalsha") == scripts);
    }

    @Test
    void operationsThatPileUpBehindASlowCallLeaveTogether() {
        FaultProxy network = proxy();
        Baton baton = connect(network, LONG_LEASE);
        baton.lock(NAME).acquire(PATIENCE).close();
        long before = calls("evalsha");
        network.holdReplies();
        List<CompletableFuture<Lease>> callers = acquireNames(baton, 200);

        network.heal();

        List<Lease> leases = getAll(callers);
        assertThat(calls("evalsha") - before).isLessThan(10);
        leases.forEach(Lease::close);
    }

    @Test
    void lockAllTakesAThousandNames() {
        List<String> names = IntStream.range(0, 1000).mapToObj(i -> "name-" + i).toList();

        try (Lease lease = connect().lockAll(names).acquire(LONG_LEASE)) {
            lease.verify();
            assertThat(redis.keys("*:lock:*")).hasSize(1000);
        }
    }

    private static NamedLock anyLock(Baton baton, Random random) {
        String name = "name-" + random.nextInt(6);
        return switch (random.nextInt(6)) {
            case 0 -> baton.fairLock(name);
            case 1 -> baton.readLock(name);
            case 2 -> baton.lockAll(List.of(name, "name-" + random.nextInt(6)));
            case 3 -> baton.semaphore("permits", 2);
            default -> baton.lock(name);
        };
    }

    private static String abortedAcquire(NamedLock lock, int way, long nanos, ScheduledExecutorService interrupter) {
        try {
            switch (way) {
                case 0 -> lock.acquire(Duration.ofNanos(nanos)).close();
                case 1 -> {
                    CompletableFuture<Lease> lease = lock.acquireAsync(LONG_LEASE);
                    LockSupport.parkNanos(nanos);
                    lease.cancel(false);
                    lease.join().close();
                }
                default -> {
                    Thread caller = Thread.currentThread();
                    CompletableFuture<Void> sent = CompletableFuture.runAsync(
                            caller::interrupt, CompletableFuture.delayedExecutor(nanos, NANOSECONDS, interrupter));
                    try {
                        lock.acquire(LONG_LEASE).close();
                    } finally {
                        sent.join();
                        assertThat(Thread.interrupted()).as("interrupt flag").isTrue();
                    }
                }
            }
            return "acquired";
        } catch (LockBusyException | LockUnavailableException e) {
            return "timed out";
        } catch (LockInterruptedException e) {
            return "interrupted";
        } catch (CancellationException e) {
            return "cancelled";
        }
    }

    private static List<CompletableFuture<Lease>> acquireNames(Baton baton, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> baton.lock("name-" + i).acquireAsync(LONG_LEASE))
                .toList();
    }

    private static <T> List<T> getAll(List<CompletableFuture<T>> futures) {
        return futures.stream().map(LockFixture::get).toList();
    }
}
