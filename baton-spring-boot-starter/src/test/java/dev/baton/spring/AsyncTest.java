package dev.baton.spring;

import static dev.baton.spring.Apps.RIVAL;
import static dev.baton.spring.Apps.WAIT;
import static dev.baton.spring.Apps.isLocked;
import static dev.baton.spring.Apps.loseLease;
import static dev.baton.spring.Apps.pass;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.LockBusyException;
import dev.baton.LockLostException;
import dev.baton.NamedLock;
import dev.baton.spring.DistributedLock.WhenBusy;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class AsyncTest {

    @AutoClose
    static final ConfigurableApplicationContext APP = Apps.start(Service.class);

    final Service service = APP.getBean(Service.class);
    final String name = UUID.randomUUID().toString();
    final String lock = "async:" + name;
    final List<String> events = new CopyOnWriteArrayList<>();
    int count;

    @EnableAsync
    static class Service {
        @DistributedLock(name = "async", key = "#name", maxWait = "20s")
        <T> CompletableFuture<T> future(String name, Supplier<CompletableFuture<T>> body) {
            return body.get();
        }

        @DistributedLock(name = "async", key = "#name", whenBusy = WhenBusy.SKIP, minHold = "1m")
        CompletionStage<String> once(String name) {
            return CompletableFuture.completedFuture("ran");
        }

        @DistributedLock(name = "async", key = "#name", maxWait = "20s")
        <T> Mono<T> mono(String name, Mono<T> body) {
            return body;
        }

        @DistributedLock(name = "async", key = "#name", maxWait = "0")
        <T> Flux<T> flux(String name, Flux<T> body) {
            return body;
        }

        @Async
        @DistributedLock(name = "async", key = "#name", maxWait = "20s")
        public Future<String> onExecutor(String name, Runnable body) {
            body.run();
            return CompletableFuture.completedFuture(Thread.currentThread().getName());
        }
    }

    @Test
    void asyncBodiesNeverOverlapAndStayOnTheirExecutor() throws Exception {
        List<Future<String>> calls = Stream.generate(() -> service.onExecutor(name, () -> {
                    int read = count;
                    LockSupport.parkNanos(200_000);
                    count = read + 1;
                }))
                .limit(50)
                .toList();
        for (Future<String> call : calls) {
            assertThat(call.get()).startsWith("SimpleAsyncTaskExecutor");
        }
        assertThat(count).isEqualTo(50);
    }

    @Test
    void aFutureHoldsTheLockUntilItCompletes() {
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<String> result = started(work);
        assertThat(isLocked(lock)).isTrue();
        work.complete("done");
        assertThat(result).succeedsWithin(WAIT).isEqualTo("done");
        assertThat(isLocked(lock)).isFalse();
    }

    @Test
    void waitingFuturesBlockNoThread() {
        List<CompletableFuture<Integer>> waiting;
        try (Lease unused = RIVAL.lock(lock).acquire(WAIT)) {
            int threads = Thread.activeCount();
            waiting = Stream.generate(() -> service.future(name, () -> CompletableFuture.completedFuture(++count)))
                    .limit(500)
                    .toList();
            assertThat(waiting).noneMatch(Future::isDone);
            assertThat(Thread.activeCount()).isLessThan(threads + 10);
        }
        assertThat(waiting.stream().map(CompletableFuture::join)).doesNotHaveDuplicates();
        assertThat(count).isEqualTo(500);
    }

    @Test
    void cancellingAWaitingFutureSkipsItsBody() {
        try (Lease unused = RIVAL.lock(lock).acquire(WAIT)) {
            service.future(name, () -> CompletableFuture.completedFuture(++count))
                    .cancel(true);
        }
        assertThat(service.future(name, () -> CompletableFuture.completedFuture(count)))
                .succeedsWithin(WAIT)
                .isEqualTo(0);
    }

    @Test
    void cancellingARunningFutureKeepsTheLockUntilItsWorkEnds() {
        CompletableFuture<String> work = new CompletableFuture<>();
        started(work).cancel(true);
        assertThat(RIVAL.lock(lock).tryAcquire(Duration.ofMillis(100))).isEmpty();
        work.complete("done");
        RIVAL.lock(lock).acquire(WAIT).close();
    }

    @Test
    void aFuturesOwnFailureWinsOverALoss() {
        RuntimeException failure = new RuntimeException();
        CompletableFuture<String> result = service.future(name, () -> {
            loseLease(Lease.current());
            throw failure;
        });
        assertThatThrownBy(result::join).cause().isSameAs(failure);
        assertThat(failure.getSuppressed()).singleElement().isInstanceOf(LockLostException.class);
    }

    @Test
    void aNestedFutureReentersAndKeepsTheLockUntilBothEnd() {
        CompletableFuture<String> work = new CompletableFuture<>();
        AtomicReference<CompletableFuture<String>> inner = new AtomicReference<>();
        service.future(name, () -> {
                    inner.set(service.future(name, () -> work));
                    return CompletableFuture.completedFuture("outer");
                })
                .join();
        assertThat(isLocked(lock)).isTrue();
        work.complete("inner");
        assertThat(inner.get()).succeedsWithin(WAIT).isEqualTo("inner");
        assertThat(isLocked(lock)).isFalse();
    }

    @Test
    void aFutureKeepsItsMinimumHoldAndIsSkippedMeanwhile() {
        assertThat(service.once(name)).succeedsWithin(WAIT).isEqualTo("ran");
        assertThat(service.once(name)).succeedsWithin(WAIT).isNull();
    }

    @Test
    void twoMonosOnOneThreadAreSerialisedAndCancellingReleases() {
        Disposable first = service.mono(name, Mono.never().doOnSubscribe(s -> events.add("first")))
                .subscribe();
        CompletableFuture<Boolean> second = service.mono(name, Mono.fromCallable(() -> events.add("second")))
                .toFuture();
        await().during(Duration.ofMillis(100)).until(() -> events.equals(List.of("first")));
        first.dispose();
        assertThat(second).succeedsWithin(WAIT);
        assertThat(isLocked(lock)).isFalse();
    }

    @Test
    void aMonoLocksForEachSubscriptionAndShowsItsLeaseInTheContext() {
        Mono<Long> token = service.mono(name, token());
        assertThat(isLocked(lock)).isFalse();
        assertThat(token.block(WAIT)).isLessThan(token.block(WAIT));
    }

    @Test
    void aNestedMonoReentersWithTheSameToken() {
        assertThat(service.mono(name, token().zipWith(service.mono(name, token()), Long::equals))
                        .block(WAIT))
                .isTrue();
        assertThat(isLocked(lock)).isFalse();
    }

    @Test
    void aMonosErrorReleases() {
        RuntimeException failure = new RuntimeException();
        assertThatThrownBy(service.mono(name, Mono.error(failure))::block).isSameAs(failure);
        assertThat(isLocked(lock)).isFalse();
    }

    @Test
    void aLossTakesThePlaceOfAMonosValue() {
        Mono<String> losing = Mono.deferContextual(context -> {
            loseLease(context.get(Lease.class));
            return Mono.just("unprotected");
        });
        assertThatThrownBy(service.mono(name, losing)::block).isInstanceOf(LockLostException.class);
    }

    @Test
    void monosCancelledAtAnyMomentLeaveNothingHeld() {
        for (int i = 0; i < 500; i++) {
            Disposable call = service.mono(name, Mono.never()).subscribe();
            LockSupport.parkNanos(i * 2_000L);
            call.dispose();
        }
        RIVAL.lock(lock).acquire(Duration.ofSeconds(5)).close();
    }

    @Test
    void aFluxHoldsTheLockForAllItsElements() {
        Flux<Boolean> held = service.flux(name, Flux.range(0, 3).map(i -> isLocked(lock)));
        assertThat(held.collectList().block(WAIT)).containsExactly(true, true, true);
        try (Lease unused = RIVAL.lock(lock).acquire(Duration.ZERO)) {
            assertThatThrownBy(held::blockLast).isInstanceOf(LockBusyException.class);
        }
    }

    private static Mono<Long> token() {
        return Mono.deferContextual(
                context -> Mono.just(context.get(Lease.class).token()));
    }

    private CompletableFuture<String> started(CompletableFuture<String> work) {
        CountDownLatch entered = new CountDownLatch(1);
        CompletableFuture<String> result = service.future(name, () -> {
            entered.countDown();
            return work;
        });
        pass(entered);
        return result;
    }

    /** Its caller is so slow that every grant has arrived by the time it looks. */
    static class Overtaken {
        @Bean
        static Baton baton() {
            return (Baton) slow(Baton.connect(Apps.REDIS.uri()));
        }

        private static Object slow(Object target) {
            ProxyFactory factory = new ProxyFactory(target);
            factory.addAdvice((MethodInterceptor) call -> {
                Object result = call.proceed();
                if (result instanceof CompletableFuture<?> grant) {
                    grant.join();
                }
                return result instanceof NamedLock ? slow(result) : result;
            });
            return factory.getProxy();
        }

        @DistributedLock(name = "overtaken")
        CompletableFuture<Thread> future() {
            return CompletableFuture.completedFuture(Thread.currentThread());
        }

        @DistributedLock(name = "overtaken")
        Mono<Thread> mono() {
            return Mono.just(Thread.currentThread());
        }
    }

    @Test
    void aGrantThatOvertakesItsCallerStillRunsTheBodyOnBatonsExecutor() {
        try (var app = Apps.start(Overtaken.class)) {
            Overtaken bean = app.getBean(Overtaken.class);
            assertThat(List.of(bean.future().join(), bean.mono().block()))
                    .allMatch(thread -> thread.getName().startsWith("baton-"));
        }
    }
}
