package dev.baton.spring.internal.flight;

import dev.baton.spring.SingleFlight;
import dev.baton.spring.internal.method.AnnotatedMethod;
import dev.baton.spring.internal.method.BodyFailure;
import dev.baton.spring.internal.method.ReturnStyle;
import dev.baton.spring.internal.tx.TransactionRules;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import reactor.core.publisher.Mono;

/** Builds the advice for one {@link SingleFlight} method. */
@SuppressWarnings("NullAway") // It does not see that the values' type argument is nullable.
public final class FlightAdvice {

    private FlightAdvice() {}

    /** Checks the method, and returns the advice that suits the way in which it yields its result. */
    public static MethodInterceptor of(
            AnnotatedMethod<SingleFlight> annotated, FlightMethods all, TransactionRules rules) {
        ReturnStyle style = ReturnStyle.of(annotated);
        if (style == ReturnStyle.FLUX) {
            throw new IllegalArgumentException("a Flux is not one value; return a Mono of a list");
        }
        FlightMethod method = new FlightMethod(annotated, all);
        rules.requireGuardable(annotated, style);
        return switch (style) {
            case FUTURE -> call -> future(method, call);
            case ASYNC_FUTURE -> call -> CompletableFuture.completedFuture(awaited(method, call));
            case MONO -> new Reactive(method);
            default -> call -> method.values().get(method.key(call.getArguments()), () -> BodyFailure.proceed(call));
        };
    }

    private static CompletableFuture<?> future(FlightMethod method, MethodInvocation call) {
        try {
            return method.values().getAsync(method.key(call.getArguments()), () -> {
                try {
                    return (CompletionStage<?>) resultOf(call);
                } catch (Throwable failure) {
                    return CompletableFuture.failedFuture(failure);
                }
            });
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** An {@code @Async} thread waits for the method's future in any case. */
    private static @Nullable Object awaited(FlightMethod method, MethodInvocation call) throws Throwable {
        return method.values().get(method.key(call.getArguments()), () -> {
            try {
                return ((Future<?>) resultOf(call)).get();
            } catch (ExecutionException e) {
                throw Objects.requireNonNullElse(e.getCause(), e);
            }
        });
    }

    private static Object resultOf(MethodInvocation call) throws Throwable {
        Object result = BodyFailure.proceed(call);
        if (result == null) {
            throw new IllegalStateException(call.getMethod().getName() + " returned null in place of a "
                    + call.getMethod().getReturnType().getSimpleName());
        }
        return result;
    }

    /** Looks the value up for each subscription. An empty {@code Mono} is stored as null. */
    private record Reactive(FlightMethod method) implements MethodInterceptor {

        @Override
        public Object invoke(MethodInvocation call) {
            return Mono.deferContextual(context -> {
                String key = method.key(call.getArguments());
                // A pipeline changes threads, so its context says which keys it is loading.
                List<Object> loading = List.of(Reactive.class, method.name, key);
                if (context.hasKey(loading)) {
                    throw new IllegalStateException("The loader of '" + method.name + ":" + key
                            + "' asked for its own key, and would wait for itself");
                }
                return Mono.fromFuture(method.values()
                        .getAsync(
                                key,
                                () -> run(call)
                                        .contextWrite(
                                                inner -> inner.putAll(context).put(loading, true))
                                        .toFuture()));
            });
        }

        private static Mono<?> run(MethodInvocation call) {
            try {
                return (Mono<?>) resultOf(((ProxyMethodInvocation) call).invocableClone());
            } catch (Throwable failure) {
                return Mono.error(failure);
            }
        }
    }
}
