package dev.baton.spring.internal.lock;

import dev.baton.Lease;
import dev.baton.LockBusyException;
import dev.baton.LockLostException;
import dev.baton.spi.LockScope;
import dev.baton.spi.ScopedLock;
import dev.baton.spring.DistributedLock.Kind;
import dev.baton.spring.internal.method.BodyFailure;
import dev.baton.spring.internal.tx.Release;
import dev.baton.spring.internal.tx.TransactionRules;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * The lease of one call that does not block. It counts its users and is released by the last: the call's result, the
 * method while it is still running, and nested calls that re-enter.
 */
final class AsyncLease {

    /** The call whose method is running on this thread. */
    private static final ThreadLocal<@Nullable AsyncLease> INVOKING = new ThreadLocal<>();

    private final LockedMethod method;
    private final List<String> names;
    private final ScopedLock lock;
    private final @Nullable AsyncLease caller;
    private final @Nullable AsyncLease reentered;
    private final CompletableFuture<Lease> grant;
    private final AtomicInteger users = new AtomicInteger(1);
    private final AtomicBoolean finished = new AtomicBoolean();
    private volatile @Nullable Release release;

    /** Starts to acquire, or re-enters the lease of {@code caller} or of one of its callers. */
    AsyncLease(LockedMethod method, TransactionRules rules, @Nullable Object[] arguments, @Nullable AsyncLease caller) {
        this.method = method;
        this.names = method.names(arguments);
        rules.refuseInRunningTransaction(names);
        this.lock = method.lock(names);
        this.caller = caller;
        this.reentered = retainCovering(caller, names, method.kind);
        this.grant = reentered == null ? lock.acquireAsync(method.maxWait) : reentered.grant.copy();
    }

    static @Nullable AsyncLease invoking() {
        return INVOKING.get();
    }

    /**
     * Reports the lease or the failure; neither if the lock is busy and the call is to be skipped. Unless the call
     * re-enters, that is on Baton's executor, even if the grant is here already: the caller's thread may be an event
     * loop, or have entities from before the lock.
     */
    void whenGranted(BiConsumer<@Nullable Lease, @Nullable Throwable> next) {
        Thread asking = Thread.currentThread();
        var unused = grant.whenComplete((lease, failure) -> {
            Throwable cause = failure == null ? null : unwrap(failure);
            Throwable refusal = method.skipsWhenBusy && cause instanceof LockBusyException ? null : cause;
            if (reentered == null && asking.equals(Thread.currentThread())) {
                lock.executor().execute(() -> next.accept(lease, refusal));
            } else {
                next.accept(lease, refusal);
            }
        });
    }

    /** Gives up the wait, unless it is already over. */
    void withdraw() {
        if (reentered == null) {
            grant.cancel(false);
        }
    }

    /** Runs the method, with the lease current and its transactions guarded; not if the call has already finished. */
    @Nullable
    Object invoke(MethodInvocation invocation, Lease lease) throws Throwable {
        if (!retain()) {
            return null;
        }
        AsyncLease outer = INVOKING.get();
        INVOKING.set(this);
        Release started = new Release(method.minHold);
        release = started;
        try (LockScope scope = lock.bind(lease)) {
            if (!scope.lease().isHeld()) {
                throw new LockLostException(lease.name(), "it ended before " + method.label + " could start");
            }
            return BodyFailure.proceed(invocation);
        } finally {
            started.bodyEnded();
            INVOKING.set(outer);
            var unused = drop(); // If it is the last, the call was cancelled and nobody awaits the release.
        }
    }

    /**
     * Ends the call. Only the first time counts.
     *
     * @return the call's failure, with a lock error suppressed in it; or else the lock error; or else null
     */
    CompletableFuture<@Nullable Throwable> finish(@Nullable Throwable failure) {
        withdraw();
        CompletableFuture<?> released =
                finished.compareAndSet(false, true) ? drop() : CompletableFuture.completedFuture(null);
        return released.<@Nullable Throwable>handle((unused, lockError) -> {
            Throwable first = failure == null ? null : unwrap(failure);
            if (lockError == null) {
                return first;
            } else if (first == null) {
                return unwrap(lockError);
            }
            first.addSuppressed(unwrap(lockError));
            return first;
        });
    }

    private boolean retain() {
        return users.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    private CompletableFuture<?> drop() {
        if (users.decrementAndGet() > 0 || grant.isCompletedExceptionally()) {
            return CompletableFuture.completedFuture(null);
        }
        if (reentered != null) {
            return reentered.drop();
        }
        Release started = release;
        return grant.thenCompose(lease -> started == null ? lease.closeAsync() : started.closeAsync(lease));
    }

    private static @Nullable AsyncLease retainCovering(@Nullable AsyncLease caller, List<String> names, Kind kind) {
        for (AsyncLease each = caller; each != null; each = each.caller) {
            if (each.users.get() == 0 || !each.names.containsAll(names)) {
                continue;
            }
            Kind held = each.method.kind;
            boolean exclusive = held == Kind.EXCLUSIVE || held == Kind.FAIR;
            if (held != kind && (!exclusive || kind == Kind.SEMAPHORE)) {
                throw new IllegalStateException("Lock " + names + " is held as " + held + " by " + each.method.label
                        + ", and cannot be re-entered as " + kind);
            }
            if (each.retain()) {
                return each;
            }
        }
        return null;
    }

    private static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
