package dev.baton.internal.lease;

import dev.baton.LockBusyException;
import dev.baton.LockInterruptedException;
import dev.baton.internal.Waits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/** {@link Lock} over scopes. It has no state, so any view of the same lock can unlock. */
final class JavaLockView implements Lock {

    private final DefaultLock lock;

    JavaLockView(DefaultLock lock) {
        this.lock = lock;
    }

    @Override
    public void lock() {
        enter(Waits.LONGEST, false);
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        enterInterruptibly(Waits.LONGEST);
    }

    @Override
    public boolean tryLock() {
        try {
            enter(Duration.ZERO, false);
            return true;
        } catch (LockBusyException e) {
            return false;
        }
    }

    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        try {
            enterInterruptibly(Duration.ofNanos(Math.max(0, unit.toNanos(time))));
            return true;
        } catch (LockBusyException e) {
            return false;
        }
    }

    @Override
    public void unlock() {
        List<Scope> open = ThreadScopes.open();
        for (int i = open.size() - 1; i >= 0; i--) {
            Scope scope = open.get(i);
            if (scope.awaitsUnlock && isSameLock(scope.lock)) {
                scope.awaitsUnlock = false;
                scope.hooks.release(scope);
                return;
            }
        }
        throw new IllegalMonitorStateException("This thread has not locked '" + lock.name() + "'");
    }

    @Override
    public Condition newCondition() {
        throw new UnsupportedOperationException("Baton's locks have no conditions");
    }

    private void enter(Duration maxWait, boolean interruptible) {
        lock.enter(maxWait, interruptible, lock.runtime.scopeHooks.get()).awaitsUnlock = true;
    }

    private void enterInterruptibly(Duration maxWait) throws InterruptedException {
        try {
            if (Thread.currentThread().isInterrupted()) {
                throw new LockInterruptedException(lock.name());
            }
            enter(maxWait, true);
        } catch (LockInterruptedException e) {
            Thread.interrupted();
            throw new InterruptedException(e.getMessage());
        }
    }

    private boolean isSameLock(DefaultLock other) {
        return other.runtime == lock.runtime
                && other.names.equals(lock.names)
                && other.permits == lock.permits
                && other.mode.isExclusive() == lock.mode.isExclusive();
    }
}
