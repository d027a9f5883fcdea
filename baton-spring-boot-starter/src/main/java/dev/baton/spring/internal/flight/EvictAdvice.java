package dev.baton.spring.internal.flight;

import dev.baton.spi.FlightHost;
import dev.baton.spring.SingleFlightEvict;
import dev.baton.spring.internal.method.AnnotatedMethod;
import dev.baton.spring.internal.method.KeyExpression;
import dev.baton.spring.internal.method.ReturnStyle;
import dev.baton.spring.internal.tx.TransactionRules;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Evicts when a {@link SingleFlightEvict} method ends. It stands inside the method's transaction, so that the eviction
 * waits for the commit of the very transaction that wrote, whatever its propagation and rollback rules.
 */
public final class EvictAdvice implements MethodInterceptor {

    private final FlightMethods all;
    private final TransactionRules rules;
    private final ReturnStyle style;
    private final List<String> names;
    private final KeyExpression key;
    private final Supplier<FlightHost> host;

    public EvictAdvice(AnnotatedMethod<SingleFlightEvict> method, FlightMethods all, TransactionRules rules) {
        this.all = all;
        this.rules = rules;
        style = ReturnStyle.of(method);
        names = Stream.of(method.annotation().name()).map(method::name).toList();
        key = new KeyExpression(method, method.annotation().key());
        if (names.isEmpty()) {
            throw new IllegalArgumentException("it has no name");
        }
        if (style.isReactive()) {
            rules.requireGuardable(method, style);
        }
        host = all.fromBaton(method, baton -> {
            names.forEach(name -> baton.singleFlight(name, Object.class)); // Checks the name and the engine.
            return (FlightHost) baton;
        });
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The nested future is flattened at once.
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        // First, so that nothing is written under a key that cannot be evicted.
        List<String> keys = key.isEmpty() ? List.of() : key.keys(call.getArguments());
        Object result;
        try {
            result = call.proceed();
        } catch (Throwable failure) {
            evict(keys).join();
            throw failure;
        }
        if (result != null && style.isReactive()) {
            return Reactive.then(result, () -> offIoThread(evict(keys)), style == ReturnStyle.MONO);
        }
        if (style != ReturnStyle.VALUE && result instanceof CompletionStage<?> stage) {
            CompletableFuture<?> work = stage.toCompletableFuture();
            if (!work.isDone() && rules.isTransactionRunning()) {
                evict(keys).join(); // The work may end before this transaction commits.
            }
            return work.handle((value, failure) -> offIoThread(evict(keys)))
                    .thenCompose(evicted -> evicted)
                    .thenCompose(evicted -> work);
        }
        evict(keys).join();
        return result;
    }

    private CompletableFuture<Void> evict(List<String> keys) {
        List<CompletableFuture<Void>> evictions = new ArrayList<>();
        for (String name : names) {
            if (keys.isEmpty()) {
                evictions.add(host.get().evict(name, all.hasOneValue(name) ? "" : null));
            }
            keys.forEach(each -> evictions.add(host.get().evict(name, each)));
        }
        return Evicting.quietly(evictions);
    }

    /** One that is left to a commit stays done, so that the transaction still sees a failed future in time. */
    private static CompletableFuture<Void> offIoThread(CompletableFuture<Void> eviction) {
        return eviction.isDone() ? eviction : eviction.thenRunAsync(() -> {});
    }

    /** Loaded only where Reactor is. */
    private static final class Reactive {

        static Object then(Object publisher, Supplier<CompletableFuture<Void>> eviction, boolean single) {
            Mono<Object> evict = Mono.fromFuture(eviction, true).then(Mono.empty());
            Flux<Object> evicting = Flux.<Object>from((Publisher<?>) publisher)
                    .onErrorResume(failure -> evict.then(Mono.error(failure)))
                    .concatWith(evict)
                    .doOnCancel(evict::subscribe);
            // A Mono's value is held back until the eviction is done.
            return single ? evicting.singleOrEmpty() : evicting;
        }
    }
}
