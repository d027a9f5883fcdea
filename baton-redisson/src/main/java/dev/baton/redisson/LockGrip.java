package dev.baton.redisson;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.baton.spi.LockMode;
import dev.baton.spi.LockRequest;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;

/**
 * An exclusive, fair or read lock. Writers take the real {@link RLock}, with the watchdog on. A reader joins other
 * readers through the script; behind a writer it waits for the {@code RLock}, and its first confirmation downgrades.
 */
final class LockGrip implements Grip {

    private static final long WATCHDOG = -1;

    /** Nothing wakes a reader when another reader gets in. */
    private static final long READER_SLICE_MILLIS = 50;

    private final LockScript script;
    private final RLock lock;
    private final String label;
    private final boolean reads;
    private final boolean isWaitingWriter;
    private final long sliceMillis;

    LockGrip(RedissonClient client, String name, LockScript script, LockRequest request, String label) {
        boolean fair = request.mode() == LockMode.FAIR;
        this.script = script;
        this.lock = fair ? client.getFairLock(name) : client.getLock(name);
        this.label = label;
        this.reads = request.mode() == LockMode.SHARED;
        this.isWaitingWriter = !reads && request.maxWaitNanos() > 0;
        // A fair waiter loses its place at the end of a slice.
        this.sliceMillis = fair ? fairWaitMillis(client) : reads ? READER_SLICE_MILLIS : SLICE_MILLIS;
    }

    @Override
    public CompletableFuture<Boolean> take(long waitMillis) {
        if (!reads) {
            return takeRLock(waitMillis);
        }
        return script.run("join", label)
                .thenApply(LockScript::number)
                .thenCompose(joined -> joined != GONE || waitMillis == 0
                        ? CompletableFuture.completedFuture(joined != GONE)
                        : takeRLock(waitMillis));
    }

    @Override
    public CompletableFuture<Long> confirm(boolean toShared, long leastToken) {
        return script.runReplicated("confirm", label, toShared || reads, leastToken)
                .thenApply(LockScript::number);
    }

    @Override
    public CompletableFuture<Optional<Rival>> probe() {
        return script.run("probe", isWaitingWriter)
                .thenApply(reply -> reply.isEmpty()
                        ? Optional.empty()
                        : Optional.of(new Rival(
                                (String) reply.get(0), System.nanoTime() - MILLISECONDS.toNanos((Long) reply.get(1)))));
    }

    /**
     * The script releases, because {@code unlock} undoes only one of a resent acquire's holds, cannot delay, and wakes
     * only waiters of its own kind. The {@code unlock} that follows finds nothing, and stops the watchdog.
     */
    @Override
    public CompletableFuture<?> leave(long delayMillis) {
        return script.run("leave", delayMillis).whenComplete((reply, failure) -> {
            var unused = Futures.of(() -> lock.unlockAsync(script.owner));
        });
    }

    private static long fairWaitMillis(RedissonClient client) {
        try {
            return client.getConfig().getFairLockWaitTimeout();
        } catch (NoSuchMethodError notYetASetting) { // As in Redisson 3.27.
            return MINUTES.toMillis(5);
        }
    }

    private CompletableFuture<Boolean> takeRLock(long waitMillis) {
        return Futures.of(() -> waitMillis == 0
                ? lock.tryLockAsync(script.owner)
                : lock.tryLockAsync(Math.min(waitMillis, sliceMillis), WATCHDOG, MILLISECONDS, script.owner));
    }
}
