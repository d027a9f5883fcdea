package dev.baton.internal.lease;

import dev.baton.Lease;
import dev.baton.LockBusyException;
import dev.baton.LockInterruptedException;
import dev.baton.LockUnavailableException;
import dev.baton.internal.Waits;
import dev.baton.spi.LockListener;
import dev.baton.spi.LockRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Claims names one after another under one deadline, and ends with all of them or none. */
final class Acquisition {

    private static final long TIME_TO_ANSWER = TimeUnit.MILLISECONDS.toNanos(500);

    private final DefaultLock lock;
    private final LeaseRuntime runtime;
    private final List<String> names;
    private final String label;
    private final boolean singleAttempt;
    private final long deadline;
    private final List<Claim> granted;
    private final @Nullable Watched watched;
    private final CompletableFuture<List<Claim>> result = new CompletableFuture<>();
    private volatile @Nullable Claim current;
    private volatile boolean givenUp;

    private Acquisition(DefaultLock lock, List<String> names, long maxWaitNanos) {
        this.lock = lock;
        this.runtime = lock.runtime;
        this.names = names;
        this.label = lock.holderLabel();
        this.singleAttempt = maxWaitNanos == 0;
        long now = System.nanoTime();
        this.deadline = now + (singleAttempt ? runtime.commandTimeoutNanos : maxWaitNanos);
        this.granted = new ArrayList<>(names.size());
        LockListener listener = runtime.listener;
        this.watched = listener == null ? null : Watched.begin(listener, names.get(0), now);
    }

    /** Blocks until every name is claimed. */
    static List<Claim> await(DefaultLock lock, List<String> names, long maxWaitNanos, boolean interruptible) {
        if (interruptible && Thread.currentThread().isInterrupted()) {
            throw new LockInterruptedException(lock.name());
        }
        Acquisition acquisition = new Acquisition(lock, names, maxWaitNanos);
        acquisition.claimNext();
        try {
            boolean inTime = interruptible
                    ? Waits.completes(acquisition.result, acquisition.nanosLeft())
                    : Waits.completesUninterruptibly(acquisition.result, acquisition.nanosLeft());
            if (!inTime) {
                acquisition.giveUp();
            }
        } catch (InterruptedException e) {
            acquisition.giveUp();
            var unused = acquisition.result.thenAccept(Acquisition::releaseAll);
            LockInterruptedException interrupted = new LockInterruptedException(lock.name());
            acquisition.report(interrupted);
            Thread.currentThread().interrupt();
            throw interrupted;
        }
        try {
            List<Claim> claims = Waits.result(acquisition.result);
            acquisition.report(null);
            return claims;
        } catch (RuntimeException failure) {
            acquisition.report(failure);
            throw failure;
        }
    }

    /** Returns the future that the user sees. */
    static CompletableFuture<Lease> start(DefaultLock lock, long maxWaitNanos) {
        Acquisition acquisition = new Acquisition(lock, lock.names, maxWaitNanos);
        Threads threads = lock.runtime.threads;
        CompletableFuture<Lease> lease = new CompletableFuture<>();
        Future<?> timeout =
                threads.timer().schedule(acquisition::giveUp, acquisition.nanosLeft(), TimeUnit.NANOSECONDS);
        var unusedDelivery = acquisition.result.whenComplete((claims, failure) -> {
            timeout.cancel(false);
            threads.callback(() -> {
                acquisition.report(failure != null && lease.isDone() ? new CancellationException() : failure);
                if (failure != null) {
                    lease.completeExceptionally(failure);
                } else if (!lease.complete(new DefaultLease(lock.runtime, claims))) {
                    releaseAll(claims);
                }
            });
        });
        var unusedWithdrawal = lease.whenComplete((value, failure) -> {
            if (!acquisition.result.isDone()) {
                acquisition.giveUp();
            }
        });
        acquisition.claimNext();
        return lease;
    }

    private void claimNext() {
        long now = System.nanoTime();
        long wait = singleAttempt ? 0 : Math.max(1, deadline - now);
        Claim claim = new Claim(
                runtime,
                new LockRequest(names.get(granted.size()), lock.mode, lock.permits, wait, label),
                now,
                watched);
        current = claim;
        CompletableFuture<Void> outcome = claim.start();
        if (givenUp) {
            claim.giveUp();
        }
        var unused = outcome.whenComplete((done, failure) -> {
            if (failure != null) {
                releaseAll(granted);
                result.completeExceptionally(blame(claim, failure));
                return;
            }
            granted.add(claim);
            if (granted.size() < names.size()) {
                claimNext();
            } else if (names.size() == 1 || granted.stream().allMatch(Claim::isHeld)) {
                result.complete(granted);
            } else {
                // An earlier name was lost during the wait for a later one. Only starting over keeps the order.
                releaseAll(granted);
                granted.clear();
                claimNext();
            }
        });
    }

    /** Redis is not at fault if the holder of an earlier name left it no time to answer for this one. */
    private Throwable blame(Claim failed, Throwable failure) {
        long left = deadline - failed.askedAt;
        boolean unanswered = failure instanceof LockUnavailableException && failure.getCause() == null;
        if (unanswered && left < TIME_TO_ANSWER && !runtime.isClosed()) {
            for (Claim earlier : granted) {
                String holder = earlier.waitedFor();
                if (holder != null && earlier.waitedNanos() > left) {
                    return new LockBusyException(earlier.name(), holder, Duration.ofNanos(earlier.waitedNanos()), 0);
                }
            }
        }
        return failure;
    }

    private void report(@Nullable Throwable failure) {
        if (watched != null && failure == null) {
            watched.acquired(granted);
        } else if (watched != null && failure != null) {
            watched.failed(failure);
        }
    }

    private void giveUp() {
        givenUp = true;
        Claim claim = current;
        if (claim != null) {
            claim.giveUp();
        }
    }

    private long nanosLeft() {
        return deadline - System.nanoTime();
    }

    private static void releaseAll(List<Claim> claims) {
        for (Claim claim : claims) {
            var unused = claim.close(Duration.ZERO);
        }
    }
}
