package dev.baton.bench.locks;

import dev.baton.NamedLock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;

/** One instance of a lock library, with its own connections, as one application server would have. */
@FunctionalInterface
public interface LockClient {

    /** Every contender waits with this limit, and fails the run if it is reached. */
    Duration MAX_WAIT = Duration.ofSeconds(60);

    /** Waits for the lock and returns how to release it. */
    Runnable lock(Claim claim) throws InterruptedException;

    static LockClient ofBaton(Function<Claim, NamedLock> locks) {
        return claim -> locks.apply(claim).acquire(MAX_WAIT)::close;
    }

    static LockClient ofJavaLock(Function<Claim, ? extends Lock> locks) {
        return claim -> {
            Lock lock = locks.apply(claim);
            requireAcquired(lock.tryLock(MAX_WAIT.toSeconds(), TimeUnit.SECONDS));
            return lock::unlock;
        };
    }

    static void requireAcquired(boolean acquired) {
        if (!acquired) {
            throw new IllegalStateException("The library gave up on a wait of " + MAX_WAIT.toSeconds() + " s");
        }
    }
}
