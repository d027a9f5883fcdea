package dev.baton.internal.lease;

import static java.util.stream.Collectors.joining;

import dev.baton.Lease;
import dev.baton.LockInterruptedException;
import dev.baton.LockLostException;
import dev.baton.LockUnavailableException;
import dev.baton.internal.Waits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The user's handle on one or more granted claims, sorted by name. */
final class DefaultLease implements Lease {

    final LeaseRuntime runtime;
    final List<Claim> claims;

    DefaultLease(LeaseRuntime runtime, List<Claim> claims) {
        this.runtime = runtime;
        this.claims = claims;
    }

    @Override
    public String name() {
        return claims.size() == 1
                ? claims.get(0).name()
                : claims.stream().map(Claim::name).collect(joining(", "));
    }

    @Override
    public long token() {
        if (claims.size() > 1) {
            throw new IllegalStateException("The lease on " + name() + " has a token per name: call token(name)");
        }
        return claims.get(0).token();
    }

    @Override
    public long token(String name) {
        Claim claim = claimOn(name);
        if (claim == null) {
            throw new IllegalArgumentException("The lease on " + name() + " does not cover '" + name + "'");
        }
        return claim.token();
    }

    @Override
    public boolean isHeld() {
        for (Claim claim : claims) {
            if (!claim.isHeld()) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void verify() {
        confirm(Claim::verify);
    }

    @Override
    public void downgrade() {
        if (claims.get(0).permits() > 0) {
            throw new IllegalStateException("'" + name() + "' is a semaphore, whose permits cannot be downgraded");
        }
        confirm(Claim::downgrade);
    }

    @Override
    public void onLost(Runnable callback) {
        AtomicBoolean told = new AtomicBoolean();
        Runnable once = () -> {
            if (told.compareAndSet(false, true)) {
                callback.run();
            }
        };
        claims.forEach(claim -> claim.onLost(once));
    }

    @Override
    public void close() {
        closeAfter(Duration.ZERO);
    }

    @Override
    public void closeAfter(Duration delay) {
        Duration bounded = Duration.ofNanos(Waits.nanos("delay", delay));
        awaitRelease(forAll(claim -> claim.close(bounded)));
    }

    @Override
    public CompletableFuture<Void> closeAsync() {
        CompletableFuture<Void> released = forAll(claim -> claim.close(Duration.ZERO));
        CompletableFuture<Void> closed = new CompletableFuture<>();
        boolean pending = !released.isDone();
        var unused = released.whenComplete((done, failure) -> {
            Runnable finish = failure == null
                    ? () -> closed.complete(null)
                    : () -> closed.completeExceptionally(Waits.unwrapped(failure));
            if (pending) {
                runtime.threads.callback(finish);
            } else {
                finish.run();
            }
        });
        return closed;
    }

    @Override
    public String toString() {
        return "Lease on " + name();
    }

    @Nullable
    Claim claimOn(String name) {
        for (Claim claim : claims) {
            if (claim.name().equals(name)) {
                return claim;
            }
        }
        return null;
    }

    /** Downgrades as a form of release, which only a loss fails: the engine keeps trying after any other failure. */
    void releaseWriteSide() {
        awaitRelease(forAll(claim -> claim.downgrade()
                .exceptionallyCompose(failure -> Waits.unwrapped(failure) instanceof LockLostException
                        ? CompletableFuture.failedFuture(failure)
                        : CompletableFuture.completedFuture(null))));
    }

    private void awaitRelease(CompletableFuture<Void> released) {
        if (Waits.completesUninterruptibly(released, runtime.commandTimeoutNanos)) {
            Waits.result(released);
        }
    }

    private void confirm(Function<Claim, CompletableFuture<Void>> step) {
        CompletableFuture<Void> confirmed = forAll(step);
        try {
            if (!Waits.completes(confirmed, runtime.commandTimeoutNanos)) {
                throw new LockUnavailableException(
                        "Lock '" + name() + "' could not be verified: Redis did not answer within "
                                + TimeUnit.NANOSECONDS.toMillis(runtime.commandTimeoutNanos) + " ms",
                        null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LockInterruptedException(name());
        }
        Waits.result(confirmed);
    }

    /** Starts the step on every claim. One that fails at once fails the whole without waiting for the others. */
    private CompletableFuture<Void> forAll(Function<Claim, CompletableFuture<Void>> step) {
        if (claims.size() == 1) {
            return step.apply(claims.get(0));
        }
        List<CompletableFuture<Void>> steps = claims.stream().map(step).toList();
        return steps.stream()
                .filter(CompletableFuture::isCompletedExceptionally)
                .findFirst()
                .orElseGet(() -> CompletableFuture.allOf(steps.toArray(CompletableFuture<?>[]::new)));
    }
}
