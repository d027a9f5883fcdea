package dev.baton.spring;

import static dev.baton.spring.Apps.WAIT;
import static dev.baton.spring.Apps.isLocked;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.LockBusyException;
import dev.baton.LockLostException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.aopalliance.intercept.MethodInterceptor;
import org.aspectj.lang.JoinPoint;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.context.annotation.FilterType;
import org.springframework.context.annotation.Scope;
import org.springframework.core.Ordered;
import org.springframework.data.annotation.Id;
import org.springframework.data.map.repository.config.EnableMapRepositories;
import org.springframework.data.repository.CrudRepository;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Beans that Spring makes in unusual ways get their lock, or start-up fails. */
class ProxyTest {
    record Seat(@Id String id) {}

    interface Seats extends CrudRepository<Seat, String> {
        @DistributedLock(name = "seat", key = "#id", maxWait = "0")
        Optional<Seat> findLockedById(String id);
    }

    @EnableMapRepositories(
            considerNestedRepositories = true,
            includeFilters = @ComponentScan.Filter(type = FilterType.ASSIGNABLE_TYPE, classes = Seats.class))
    static class Repositories {}

    @Aspect
    @EnableAspectJAutoProxy(proxyTargetClass = true)
    static class Audit {
        final List<String> calls = new CopyOnWriteArrayList<>();

        @Before("execution(* dev.baton.spring.ProxyTest.Service.later()) || bean(*Seats)")
        void note(JoinPoint call) {
            calls.add(call.getSignature().getName());
        }
    }

    @Test
    void aRepositoryWithoutTransactionsIsLocked() {
        try (var app = Apps.start(Repositories.class)) {
            assertLocked(app.getBean(Seats.class));
        }
    }

    @Test
    void aRepositoryBehindAnAspectIsLocked() {
        try (var app = Apps.start(Repositories.class, Audit.class)) {
            assertLocked(app.getBean(Seats.class));
            assertThat(app.getBean(Audit.class).calls).contains("findLockedById");
        }
    }

    private static void assertLocked(Seats seats) {
        seats.save(new Seat("A1"));
        try (Lease unused = Apps.RIVAL.lock("seat:A2").acquire(WAIT)) {
            assertThatThrownBy(() -> seats.findLockedById("A2")).isInstanceOf(LockBusyException.class);
        }
        assertThat(seats.findLockedById("A1")).isPresent();
    }

    interface Client {
        @DistributedLock(name = "client")
        boolean call();
    }

    /** As HTTP interface clients are made. */
    static class WithoutTarget {
        @Bean
        Client client() {
            return ProxyFactory.getProxy(Client.class, (MethodInterceptor) call -> isLocked("client"));
        }
    }

    /** As MyBatis mappers and Feign clients are made. */
    static class PlainProxy {
        @Bean
        Client client() {
            Client behind = () -> isLocked("client");
            return (Client) Proxy.newProxyInstance(
                    Client.class.getClassLoader(),
                    new Class<?>[] {Client.class},
                    (proxy, method, arguments) -> method.invoke(behind, arguments));
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {WithoutTarget.class, PlainProxy.class})
    void anInterfaceThatOnlyAProxyImplementsIsLocked(Class<?> configuration) {
        try (var app = Apps.start(configuration)) {
            assertThat(app.getBean(Client.class).call()).isTrue();
        }
    }

    static class Service {
        @DistributedLock(name = "service")
        @Transactional
        public CompletableFuture<String> later() {
            return CompletableFuture.completedFuture("done");
        }
    }

    @Test
    void anAspectInsideTheLockFindsItsJoinPointOnBatonsExecutor() {
        try (var app = FlightApps.start(List.of(), Service.class, Audit.class)) {
            assertThat(app.getBean(Service.class).later()).succeedsWithin(WAIT).isEqualTo("done");
            assertThat(app.getBean(Audit.class).calls).contains("later");
        }
    }

    static class Early {
        @DistributedLock(name = "early")
        boolean run() {
            return isLocked("early");
        }
    }

    record OrderedProcessor(Object dependency) implements BeanPostProcessor, Ordered {
        @Override
        public int getOrder() {
            return 0;
        }
    }

    static class NeededByAPostProcessor {
        @Bean
        @Scope("prototype")
        static Early early() {
            return new Early();
        }

        @Bean
        static OrderedProcessor needy(Early early) {
            return new OrderedProcessor(early);
        }
    }

    static class NeededByAFactoryPostProcessor {
        @Bean
        static Early early() {
            return new Early();
        }

        @Bean
        static BeanFactoryPostProcessor needy(Early early) {
            return beans -> {};
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {NeededByAPostProcessor.class, NeededByAFactoryPostProcessor.class})
    void aBeanMadeBeforeThePostProcessorsFailsStartUp(Class<?> configuration) {
        assertThatThrownBy(() -> Apps.start(configuration).close())
                .hasMessageContainingAll("'needy'", "'early'", "@DistributedLock on ", "Early.run", "ObjectProvider");
    }

    static class NeededLater {
        @Bean
        static OrderedProcessor patient(ObjectProvider<Early> early) {
            return new OrderedProcessor(early);
        }

        /** As a test's mock is registered. */
        @Bean
        static BeanFactoryPostProcessor mocking() {
            return beans -> beans.registerSingleton("mock", new Service());
        }
    }

    @Test
    void aProviderAndAMockAreNoMistake() {
        try (var app = Apps.start(NeededLater.class, Early.class)) {
            assertThat(app.getBean(Early.class).run()).isTrue();
        }
    }

    static class OwnManager {
        final JdbcTransactionManager manager = new JdbcTransactionManager(FlightApps.DATABASE);

        @Bean
        static BeanPostProcessor unordered(OwnManager needed) {
            return new BeanPostProcessor() {};
        }

        @DistributedLock(name = "own")
        void write() {
            new TransactionTemplate(manager).executeWithoutResult(status -> {
                Apps.REDIS.flush();
                FlightApps.write("own", "unguarded");
            });
        }
    }

    @Test
    void aBeanThatIsJustInTimeForItsLockAlsoHasItsManagerGuarded() {
        try (var app = Apps.start(OwnManager.class)) {
            assertThatThrownBy(app.getBean(OwnManager.class)::write).isInstanceOf(LockLostException.class);
            assertThat(FlightApps.read("own")).isEmpty();
        }
    }

    @SuppressWarnings("rawtypes") // So that Spring must create it to learn its type.
    record UntypedFactory(Early early) implements FactoryBean {
        @Override
        public Object getObject() {
            return "product";
        }

        @Override
        public Class<?> getObjectType() {
            return String.class;
        }
    }

    @Test
    void batonsOwnPostProcessorsMakeNoBeanEarly() {
        try (var app = Apps.start(Early.class, UntypedFactory.class)) {
            assertThat(app.getBean(UntypedFactory.class).early().run()).isTrue();
        }
    }

    static class BatonForAPostProcessor {
        @Bean
        static OrderedProcessor needy(Baton baton) {
            return new OrderedProcessor(baton);
        }
    }

    @Test
    void aBatonThatIsMadeEarlySharesNoLoadFromInsideATransaction() {
        try (var app = FlightApps.start(List.of(), BatonForAPostProcessor.class)) {
            var values = app.getBean(Baton.class)
                    .singleFlight("early", String.class)
                    .ttl(WAIT)
                    .build();
            app.getBean(TransactionTemplate.class).execute(status -> values.get("key", () -> "uncommitted"));
            assertThat(values.peek("key")).isEmpty();
        }
    }
}
