package dev.baton.internal.lease;

import dev.baton.Lease;
import dev.baton.LockBusyException;
import dev.baton.internal.LockNames;
import dev.baton.internal.Waits;
import dev.baton.spi.LockMode;
import dev.baton.spi.LockScope;
import dev.baton.spi.ScopeHooks;
import dev.baton.spi.ScopedLock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** Every kind of lock: sorted names, and the mode in which to claim them. */
public final class DefaultLock implements ScopedLock {

    private static final int MAX_LABEL_LENGTH = 200;

    final LeaseRuntime runtime;
    final List<String> names;
    final LockMode mode;
    final int permits;
    private final @Nullable String label;

    public DefaultLock(LeaseRuntime runtime, List<String> names, LockMode mode, int permits, @Nullable String label) {
        this.runtime = runtime;
        this.names = names;
        this.mode = mode;
        this.permits = permits;
        this.label = label;
    }

    @Override
    public Lease acquire(Duration maxWait) {
        return new DefaultLease(runtime, Acquisition.await(this, names, Waits.nanos("maxWait", maxWait), true));
    }

    @Override
    public Optional<Lease> tryAcquire(Duration maxWait) {
        try {
            return Optional.of(acquire(maxWait));
        } catch (LockBusyException e) {
            return Optional.empty();
        }
    }

    @Override
    public CompletableFuture<Lease> acquireAsync(Duration maxWait) {
        return Acquisition.start(this, Waits.nanos("maxWait", maxWait));
    }

    @Override
    public <T extends @Nullable Object, E extends Throwable> T call(Duration maxWait, Body<T, E> body) throws E {
        return call(maxWait, runtime.scopeHooks.get(), body);
    }

    @Override
    public <T extends @Nullable Object, E extends Throwable> T call(Duration maxWait, ScopeHooks hooks, Body<T, E> body)
            throws E {
        Scope scope = enter(maxWait, true, hooks);
        T value;
        try {
            value = scope.run(body);
        } catch (Throwable failure) {
            scope.exitAfter(failure);
            throw failure;
        }
        scope.hooks.release(scope);
        return value;
    }

    @Override
    public Lock asJavaLock() {
        return new JavaLockView(this);
    }

    @Override
    public ScopedLock labelled(String label) {
        return new DefaultLock(runtime, names, mode, permits, label);
    }

    @Override
    public LockScope bind(Lease lease) {
        return ThreadScopes.add(new Scope(this, (DefaultLease) lease, ScopeHooks.NONE, false));
    }

    @Override
    public Executor executor() {
        return runtime.threads::callback;
    }

    @Override
    public String toString() {
        return "Lock " + name();
    }

    String name() {
        return names.size() == 1 ? names.get(0) : String.join(", ", names);
    }

    String holderLabel() {
        String text = label != null ? label : Thread.currentThread().getName();
        if (text.isEmpty()) { // Virtual threads have no name.
            return "thread #" + Thread.currentThread().getId();
        }
        return text.length() > MAX_LABEL_LENGTH ? text.substring(0, MAX_LABEL_LENGTH) : text;
    }

    /** Re-enters the names that this thread holds in scope, and acquires the rest. */
    Scope enter(Duration maxWait, boolean interruptible, ScopeHooks hooks) {
        long waitNanos = Waits.nanos("maxWait", maxWait);
        List<Claim> claims = new ArrayList<>(names.size());
        List<String> missing = new ArrayList<>(names.size());
        for (String name : names) {
            Claim held = ThreadScopes.claimOn(runtime, name);
            if (held == null) {
                missing.add(name);
            } else {
                claims.add(reentered(held));
            }
        }
        if (missing.isEmpty()) {
            return ThreadScopes.add(new Scope(this, new DefaultLease(runtime, claims), ScopeHooks.NONE, true));
        }
        hooks.beforeAcquire(name());
        claims.addAll(Acquisition.await(this, missing, waitNanos, interruptible));
        Watched watched = claims.get(claims.size() - 1).watched;
        claims.sort(Comparator.comparing(Claim::name));
        Scope scope = ThreadScopes.add(new Scope(this, new DefaultLease(runtime, claims), hooks, true));
        scope.watched = watched;
        try {
            if (missing.size() < names.size()) {
                claims.forEach(DefaultLock::requireHeld); // A name to re-enter may have been lost during the wait.
            }
            hooks.afterAcquire(scope);
        } catch (Throwable failure) {
            scope.exitAfter(failure);
            throw failure;
        }
        return scope;
    }

    private static void requireHeld(Claim claim) {
        if (!claim.isHeld()) {
            throw claim.lost();
        }
    }

    private Claim reentered(Claim held) {
        requireHeld(held);
        if (held.permits() != permits) {
            throw LockNames.kindConflict(held.name(), held.permits(), permits);
        }
        if (mode.isExclusive() && !held.mode().isExclusive()) {
            throw new IllegalStateException("This thread holds the read lock '" + held.name()
                    + "' and cannot upgrade it, since it would wait for itself. Take the write lock first.");
        }
        return held;
    }
}
