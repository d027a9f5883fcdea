package dev.baton.spring;

import static dev.baton.spring.Apps.RIVAL;
import static dev.baton.spring.Apps.WAIT;
import static dev.baton.spring.Apps.isLocked;
import static dev.baton.spring.Apps.loseLease;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.baton.Lease;
import dev.baton.LockBusyException;
import dev.baton.LockLostException;
import dev.baton.spring.DistributedLock.Kind;
import dev.baton.spring.DistributedLock.WhenBusy;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.core.annotation.AliasFor;

class AnnotationTest {

    @AutoClose
    static final ConfigurableApplicationContext APP = Apps.start(
            List.of("app.lock=placed", "app.wait= 50 MS ", "app.permits=2", "spring.application.name=shop"),
            Service.class,
            Renaming.class,
            FinalGreeter.class,
            Circular.class,
            CircularPartner.class,
            Scoped.class);

    final Service service = APP.getBean(Service.class);

    @Retention(RetentionPolicy.RUNTIME)
    @DistributedLock(name = "order")
    @interface OrderLock {
        @AliasFor(annotation = DistributedLock.class, attribute = "key")
        String[] value();
    }

    static class Service {
        @DistributedLock(name = "plain", key = "#id")
        <T> T plain(long id, Callable<T> body) throws Exception {
            return body.call();
        }

        @DistributedLock(name = "${app.lock}", maxWait = "${app.wait}")
        void placed() {}

        @OrderLock("#id")
        String composed(long id) {
            return Lease.current().name();
        }

        String callsItself() {
            return composed(1);
        }

        @DistributedLock(name = "kinds", kind = Kind.FAIR)
        void fair(Runnable body) {
            body.run();
        }

        @DistributedLock(name = "kinds", kind = Kind.READ)
        void read(Runnable body) {
            body.run();
        }

        @DistributedLock(name = "seats", kind = Kind.SEMAPHORE, permits = "${app.permits}", maxWait = "0")
        void seat() {}

        @DistributedLock(name = "skipped", whenBusy = WhenBusy.SKIP)
        Optional<String> skipping(Runnable body) {
            body.run();
            return Optional.of("ran");
        }
    }

    interface Transfers<K> {
        @DistributedLock(name = "account", key = "#from")
        String transfer(K from, K to);

        @DistributedLock(name = "inherited")
        default String inherited() {
            return Lease.current().name();
        }
    }

    static class Renaming implements Transfers<Long> {
        @Override
        public String transfer(Long payer, Long payee) {
            return Lease.current().name();
        }
    }

    interface Greeter {
        String greet();
    }

    static final class FinalGreeter implements Greeter {
        @Override
        @DistributedLock(name = "greeting")
        public String greet() {
            return Lease.current().name();
        }
    }

    static class Circular {
        @Autowired
        CircularPartner partner;

        @DistributedLock(name = "circular")
        String run() {
            return Lease.current().name();
        }
    }

    static class CircularPartner {
        @Autowired
        Circular circular;
    }

    @Scope(scopeName = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
    static class Scoped {
        @DistributedLock(name = "scoped")
        public String run() {
            return Lease.current().name();
        }
    }

    int count;

    @Test
    void callersOfTwoInstancesNeverOverlap() {
        try (var second = Apps.start(List.of("app.lock=a", "app.wait=0", "app.permits=1"), Service.class)) {
            List<Service> instances = List.of(service, second.getBean(Service.class));
            Race.run(8, caller -> {
                        for (int i = 0; i < 100; i++) {
                            instances.get(caller % 2).plain(1, () -> {
                                int read = count;
                                LockSupport.parkNanos(1);
                                count = read + 1;
                                return read;
                            });
                        }
                        return caller;
                    })
                    .forEach(Outcome::get);
        }
        assertThat(count).isEqualTo(800);
    }

    @Test
    void theBodyReachesItsLeaseAndReentersWithTheSameToken() throws Exception {
        service.plain(2, () -> {
            Lease lease = Lease.current();
            assertThat(lease.isHeld()).isTrue();
            assertThat(service.plain(2, () -> Lease.current().token())).isEqualTo(lease.token());
            assertThat(isLocked("plain:2")).isTrue();
            return null;
        });
        assertThat(isLocked("plain:2")).isFalse();
    }

    @Test
    void rivalsLearnWhichMethodHoldsTheLock() throws Exception {
        Throwable busy = service.plain(
                3, () -> catchThrowable(() -> RIVAL.lock("plain:3").acquire(Duration.ZERO)));
        assertThat(busy).hasMessageContainingAll("shop", "Service.plain");
    }

    @Test
    void aCheckedExceptionArrivesAsItIsAndReleases() {
        IOException failure = new IOException();
        assertThatThrownBy(() -> service.plain(4, () -> {
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(isLocked("plain:4")).isFalse();
    }

    @Test
    void aLossWithNoTransactionIsAnError() {
        assertThatThrownBy(() -> service.plain(5, () -> {
                    loseLease(Lease.current());
                    return null;
                }))
                .isInstanceOf(LockLostException.class);
    }

    @Test
    void anUndeclaredFutureIsRefused() {
        assertThatIllegalStateException()
                .isThrownBy(() -> service.<Object>plain(6, CompletableFuture::new))
                .withMessageContaining("would outlive the lock");
    }

    @Test
    void attributesTakePlaceholders() {
        try (Lease unused = RIVAL.lock("placed").acquire(WAIT)) {
            assertThatThrownBy(service::placed).isInstanceOf(LockBusyException.class);
        }
    }

    @Test
    void aComposedAnnotationLocks() {
        assertThat(service.composed(7)).isEqualTo("order:7");
    }

    @Test
    void anInterfacesAnnotationLocksWithItsOwnParameterNames() {
        Transfers<Long> transfers = APP.getBean(Renaming.class);
        assertThat(transfers.transfer(1L, 2L)).isEqualTo("account:1");
        assertThat(APP.getBean(Renaming.class).transfer(3L, 4L)).isEqualTo("account:3");
        assertThat(transfers.inherited()).isEqualTo("inherited");
    }

    @Test
    void finalCircularAndScopedBeansLock() {
        assertThat(APP.getBean(Greeter.class).greet()).isEqualTo("greeting");
        assertThat(APP.getBean(CircularPartner.class).circular.run()).isEqualTo("circular");
        assertThat(APP.getBean(Scoped.class).run()).isEqualTo("scoped");
    }

    @Test
    void aCallToTheBeansOwnMethodHasNoLease() {
        assertThatIllegalStateException().isThrownBy(service::callsItself);
    }

    @Test
    void aFairLockKeepsReadersOut() {
        service.fair(() ->
                assertThat(RIVAL.readLock("kinds").tryAcquire(Duration.ZERO)).isEmpty());
    }

    @Test
    void aReadLockAdmitsReadersAndNoWriter() {
        service.read(() -> {
            RIVAL.readLock("kinds").acquire(Duration.ZERO).close();
            assertThat(isLocked("kinds")).isTrue();
        });
    }

    @Test
    void aSemaphoreAdmitsAsManyAsItsPermits() {
        try (Lease unused = RIVAL.semaphore("seats", 2).acquire(WAIT)) {
            service.seat();
            try (Lease unusedToo = RIVAL.semaphore("seats", 2).acquire(WAIT)) {
                assertThatThrownBy(service::seat).isInstanceOf(LockBusyException.class);
            }
        }
    }

    @Test
    void aBusyLockSkipsTheBody() {
        try (Lease unused = RIVAL.lock("skipped").acquire(WAIT)) {
            assertThat(service.skipping(() -> count++)).isEmpty();
        }
        assertThat(count).isZero();
        assertThat(service.skipping(() -> count++)).contains("ran");
    }

    @Test
    void aBusyLockInsideTheBodyIsNotASkip() {
        try (Lease unused = RIVAL.lock("placed").acquire(WAIT)) {
            assertThatThrownBy(() -> service.skipping(service::placed)).isInstanceOf(LockBusyException.class);
        }
    }
}
