package dev.baton.spring.internal.lock;

import dev.baton.LockBusyException;
import dev.baton.spi.ScopedLock;
import dev.baton.spring.internal.method.BodyFailure;
import dev.baton.spring.internal.method.ReturnStyle;
import dev.baton.spring.internal.tx.TransactionRules;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Waits for the lock and runs the body on the calling thread. */
record BlockingAdvice(LockedMethod method, TransactionRules rules, boolean awaitsFuture) implements MethodInterceptor {

    private static final Log LOG = LogFactory.getLog(BlockingAdvice.class);

    @Override
    @SuppressWarnings("NullAway") // It does not see that the body's type argument is nullable.
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        ScopedLock lock = method.lock(method.names(invocation.getArguments()));
        AtomicBoolean entered = new AtomicBoolean();
        try {
            return lock.<@Nullable Object, Throwable>call(
                    method.maxWait, rules.hooks(method.joins, method.minHold), () -> {
                        entered.set(true);
                        return rules.<@Nullable Object>apartFromFinishedTransaction(
                                () -> finish(invocation, BodyFailure.proceed(invocation)));
                    });
        } catch (LockBusyException busy) {
            // A busy lock inside the body is the body's failure, not a reason to skip.
            if (!method.skipsWhenBusy || entered.get()) {
                throw busy;
            }
            LOG.debug("Skipped " + method.label + ": " + busy.getMessage());
            if (awaitsFuture) {
                return CompletableFuture.completedFuture(null);
            }
            return invocation.getMethod().getReturnType() == void.class ? null : Optional.empty();
        }
    }

    private @Nullable Object finish(MethodInvocation invocation, @Nullable Object result) throws Throwable {
        if (awaitsFuture && result instanceof Future<?> future) {
            await(future);
        } else if (result != null
                && invocation.getMethod().getReturnType() == Object.class
                && ReturnStyle.isDeferred(result.getClass())) {
            throw new IllegalStateException(
                    method.label + " returned a " + result.getClass().getName()
                            + ", whose work would outlive the lock; declare it as CompletableFuture, Mono or Flux");
        }
        return result;
    }

    /** Waits through interrupts, since the work goes on regardless and the lock must cover it. */
    private static void await(Future<?> future) throws Throwable {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    future.get();
                    return;
                } catch (InterruptedException e) {
                    interrupted = true;
                } catch (ExecutionException e) {
                    throw Objects.requireNonNullElse(e.getCause(), e);
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
