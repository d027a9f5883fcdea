package dev.baton.spring.internal.lock;

import dev.baton.Lease;
import dev.baton.spring.internal.tx.TransactionRules;
import java.util.concurrent.CancellationException;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Takes the lock for each subscription, and releases it on completion, error or cancellation. */
record ReactorAdvice(LockedMethod method, TransactionRules rules, boolean single) implements MethodInterceptor {

    @Override
    public Object invoke(MethodInvocation invocation) {
        Flux<Object> locked = Flux.deferContextual(context -> {
            AsyncLease caller = context.<AsyncLease>getOrEmpty(AsyncLease.class).orElse(null);
            AsyncLease call = new AsyncLease(method, rules, invocation.getArguments(), caller);
            return granted(call)
                    .flatMapMany(lease -> run(call, ((ProxyMethodInvocation) invocation).invocableClone(), lease))
                    .onErrorResume(failure -> finish(call, failure))
                    .concatWith(finish(call, null))
                    .doOnCancel(() -> finish(call, null).onErrorComplete().subscribe());
        });
        // A Mono's value is held back until the release, so that a loss can still take its place.
        return single ? locked.singleOrEmpty() : locked;
    }

    private static Mono<Lease> granted(AsyncLease call) {
        return Mono.create(sink -> call.whenGranted((lease, refusal) -> {
            if (refusal == null) {
                sink.success(lease);
            } else if (!(refusal instanceof CancellationException)) { // That is the subscriber's own doing.
                sink.error(refusal);
            }
        }));
    }

    private static Flux<Object> run(AsyncLease call, MethodInvocation invocation, Lease lease) {
        try {
            return call.invoke(invocation, lease) instanceof Publisher<?> publisher
                    ? Flux.<Object>from(publisher)
                            .contextWrite(
                                    context -> context.put(Lease.class, lease).put(AsyncLease.class, call))
                    : Flux.empty();
        } catch (Throwable failure) {
            return Flux.error(failure);
        }
    }

    private static Mono<Object> finish(AsyncLease call, @Nullable Throwable failure) {
        return Mono.defer(() -> Mono.fromFuture(call.finish(failure), true)).flatMap(Mono::error);
    }
}
