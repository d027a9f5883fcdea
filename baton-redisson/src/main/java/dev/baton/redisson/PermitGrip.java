package dev.baton.redisson;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.redisson.api.RPermitExpirableSemaphore;

/** One permit of an {@link RPermitExpirableSemaphore}. Redisson has no watchdog for these. */
final class PermitGrip implements Grip {

    private final RPermitExpirableSemaphore semaphore;
    private final LockScript script;
    private final int permits;
    private final long ttlMillis;
    private volatile @Nullable String permit;
    private volatile CompletableFuture<Boolean> renewal = completedFuture(true);

    PermitGrip(RPermitExpirableSemaphore semaphore, LockScript script, int permits, long ttlMillis) {
        this.semaphore = semaphore;
        this.script = script;
        this.permits = permits;
        this.ttlMillis = ttlMillis;
    }

    @Override
    public CompletableFuture<Boolean> take(long waitMillis) {
        return size().thenCompose(size -> {
                    if (size != permits) {
                        throw new Conflict("Redisson's semaphore '" + semaphore.getName() + "' has " + size
                                + " permits but was asked for with " + permits
                                + ". Redisson keeps the count until setPermits changes it.");
                    }
                    return semaphore.tryAcquireAsync(Math.min(waitMillis, SLICE_MILLIS), ttlMillis, MILLISECONDS);
                })
                .thenApply(taken -> {
                    permit = taken;
                    return taken != null;
                });
    }

    @Override
    public CompletableFuture<Long> confirm(boolean toShared, long leastToken) {
        CompletableFuture<Boolean> renewed = extend(requireNonNull(permit), ttlMillis);
        renewal = renewed;
        return renewed.thenCompose(held -> held && leastToken != NO_TOKEN
                ? script.run("stamp", leastToken).thenApply(LockScript::number)
                : completedFuture(held ? 1 : GONE));
    }

    @Override
    public CompletableFuture<Optional<Rival>> probe() {
        return Futures.of(semaphore::availablePermitsAsync)
                .thenApply(free -> free > 0 ? Optional.empty() : Optional.of(Rival.unknown()));
    }

    @Override
    public CompletableFuture<?> leave(long delayMillis) {
        String held = permit;
        if (held == null || delayMillis == UNTIL_EXPIRY) {
            return completedFuture(false);
        }
        if (delayMillis == 0) {
            return Futures.of(() -> semaphore.tryReleaseAsync(held));
        }
        // A renewal on another connection could overtake the delay.
        return renewal.exceptionally(failure -> false).thenCompose(renewed -> extend(held, delayMillis));
    }

    /** Returns the semaphore's size, after creating it if it is missing. */
    private CompletableFuture<Integer> size() {
        return Futures.of(semaphore::getPermitsAsync)
                .thenCompose(size -> size != 0
                        ? completedFuture(size)
                        : semaphore.trySetPermitsAsync(permits).thenCompose(created -> semaphore.getPermitsAsync()));
    }

    private CompletableFuture<Boolean> extend(String held, long millis) {
        return Futures.of(() -> semaphore.updateLeaseTimeAsync(held, millis, MILLISECONDS));
    }

    /** The semaphore exists with another size. */
    static final class Conflict extends IllegalStateException {

        private static final long serialVersionUID = 1L;

        Conflict(String message) {
            super(message);
        }
    }
}
