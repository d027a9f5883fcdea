package dev.baton.spring.internal.lock;

import dev.baton.Lease;
import dev.baton.spring.internal.tx.TransactionRules;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * Holds the lock until the method's future completes. Cancelling the returned future ends a wait, but releases nothing
 * under a body that has started, since cancelling a future does not stop its work.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Every outcome is handed to the returned future.
record FutureAdvice(LockedMethod method, TransactionRules rules) implements MethodInterceptor {

    @Override
    public Object invoke(MethodInvocation invocation) {
        AsyncLease call;
        try {
            call = new AsyncLease(method, rules, invocation.getArguments(), AsyncLease.invoking());
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
        CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
        result.whenComplete((value, failure) -> call.withdraw());
        call.whenGranted((lease, refusal) -> {
            CompletionStage<?> work = refusal != null
                    ? CompletableFuture.failedFuture(refusal)
                    : run(call, invocation, result.isDone() ? null : lease);
            work.whenComplete((value, failure) -> call.finish(failure).thenAccept(error -> {
                if (error == null) {
                    result.complete(value);
                } else {
                    result.completeExceptionally(error);
                }
            }));
        });
        return result;
    }

    private static CompletionStage<?> run(AsyncLease call, MethodInvocation invocation, @Nullable Lease lease) {
        try {
            return lease != null && call.invoke(invocation, lease) instanceof CompletionStage<?> stage
                    ? stage
                    : CompletableFuture.completedFuture(null);
        } catch (Throwable failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }
}
