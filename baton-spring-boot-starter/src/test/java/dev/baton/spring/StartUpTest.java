package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.baton.spring.DistributedLock.Kind;
import dev.baton.spring.DistributedLock.WhenBusy;
import jakarta.annotation.PostConstruct;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.SimpleTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/** Mistakes stop the application, with the method's name and the cause. */
class StartUpTest {

    static Stream<Arguments> aMistakeFailsStartUpAndNamesTheMethod() {
        return Stream.of(
                arguments(MissingParameter.class, "#orderId, but its parameters are [id]"),
                arguments(LazyMistake.class, "#orderId"),
                arguments(BareWord.class, "write #id for a parameter"),
                arguments(BadSyntax.class, "not valid SpEL"),
                arguments(ExpressionAsName.class, "put the expression #id in key"),
                arguments(PrivateMethod.class, "private method"),
                arguments(StaticMethod.class, "static method"),
                arguments(FinalMethod.class, "final method"),
                arguments(FinalClass.class, "class is final"),
                arguments(WaitWithoutUnit.class, "maxWait must be"),
                arguments(NegativeHold.class, "minHold must be"),
                arguments(UnknownPlaceholder.class, "no.such.setting"),
                arguments(NoPermits.class, "permits must be"),
                arguments(StrayPermits.class, "permits needs"),
                arguments(SkipWithValue.class, "no int to return"),
                arguments(TwoLocks.class, "more than once"),
                arguments(PlainFuture.class, "goes on unguarded"),
                arguments(PlainPublisher.class, "goes on unguarded"),
                arguments(JoiningFuture.class, "cannot join"),
                arguments(TransactionalMono.class, "before its publisher does any work"),
                arguments(ReactiveTransactions.class, "reactive transactions"),
                arguments(ForeignManager.class, "cannot be guarded"),
                arguments(QualifiedClass.class, "cannot be guarded"),
                arguments(Initializer.class, "calls a @PostConstruct method directly"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void aMistakeFailsStartUpAndNamesTheMethod(Class<?> bean, String cause) {
        assertThatThrownBy(() -> Apps.start(bean))
                .hasMessageContainingAll("@DistributedLock on ", bean.getSimpleName() + ".run", cause);
    }

    @Test
    void aClassWithoutParameterNamesFailsStartUp(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(folder.resolve("Nameless.java"), """
                public class Nameless {
                    @dev.baton.spring.DistributedLock(name = "n", key = "#id")
                    public void run(long id) {}
                }
                """);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            assertThatThrownBy(() -> Apps.start(loader.loadClass("Nameless")))
                    .hasMessageContainingAll("Nameless.run", "without -parameters");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            baton.lease=100ms                          | baton.lease is invalid
            baton.lease=soon                           | baton.lease
            baton.leese=10s                            | baton.leese
            baton.max-wait=-1s                         | baton.max-wait must not be negative
            baton.key-prefix={x}                       | baton.key-prefix is invalid
            baton.fence.retention=0s                   | baton.fence.retention must be
            baton.url=http://:s3cret@127.0.0.1         | baton.url is invalid
            spring.data.redis.url=redis://:s3cret@a b  | spring.data.redis.url must have the form
            spring.data.redis.cluster.nodes=127.0.0.1  | host:port
            spring.data.redis.sentinel.master=main     | needs both master and nodes
            """)
    void aBadSettingFailsStartUpAndShowsNoPassword(String setting, String message) {
        Throwable failure = catchThrowable(() -> Apps.start(List.of(setting)));
        assertThat(failure).hasStackTraceContaining(message);
        assertThat(Stream.iterate(failure, each -> each != null, Throwable::getCause))
                .noneMatch(each -> String.valueOf(each.getMessage()).contains("s3cret"));
    }

    @Test
    void aTransactionsPlaceholdersAreNoMistake() {
        List<String> settings = List.of("app.manager=transactionManager", "app.timeout=5");
        try (var app = FlightApps.start(settings, TransactionWithPlaceholders.class)) {
            assertThat(app.getBean(TransactionWithPlaceholders.class).run()).isTrue();
        }
    }

    @Test
    void settingsAreDescribedForIdes() throws IOException {
        assertThat(Files.readString(Path.of("target/classes/META-INF/spring-configuration-metadata.json")))
                .contains("baton.max-wait", "baton.fence.enabled", "How long a lock outlives a dead holder");
    }

    static class MissingParameter {
        @DistributedLock(name = "n", key = "#orderId")
        void run(long id) {}
    }

    @Lazy
    static class LazyMistake {
        @DistributedLock(name = "n", key = "#orderId")
        void run(long id) {}
    }

    static class BareWord {
        @DistributedLock(name = "n", key = "id")
        void run(long id) {}
    }

    static class BadSyntax {
        @DistributedLock(name = "n", key = "#id +")
        void run(long id) {}
    }

    static class ExpressionAsName {
        @DistributedLock(name = "#id")
        void run(long id) {}
    }

    static class PrivateMethod {
        @SuppressWarnings("UnusedMethod") // It only has to be found.
        @DistributedLock(name = "n")
        private void run() {}
    }

    static class StaticMethod {
        @DistributedLock(name = "n")
        static void run() {}
    }

    static class FinalMethod {
        @DistributedLock(name = "n")
        final void run() {}
    }

    static final class FinalClass {
        @DistributedLock(name = "n")
        void run(long id) {}
    }

    static class WaitWithoutUnit {
        @DistributedLock(name = "n", maxWait = "5")
        void run(long id) {}
    }

    static class NegativeHold {
        @DistributedLock(name = "n", minHold = "-1s")
        void run(long id) {}
    }

    static class UnknownPlaceholder {
        @DistributedLock(name = "${no.such.setting}")
        void run(long id) {}
    }

    static class NoPermits {
        @DistributedLock(name = "n", kind = Kind.SEMAPHORE)
        void run(long id) {}
    }

    static class StrayPermits {
        @DistributedLock(name = "n", permits = "2")
        void run(long id) {}
    }

    static class SkipWithValue {
        @DistributedLock(name = "n", whenBusy = WhenBusy.SKIP)
        int run() {
            return 1;
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @DistributedLock(name = "other")
    @interface OtherLock {}

    static class TwoLocks {
        @OtherLock
        @DistributedLock(name = "n")
        void run(long id) {}
    }

    static class PlainFuture {
        @DistributedLock(name = "n")
        Future<String> run() {
            return new CompletableFuture<>();
        }
    }

    static class PlainPublisher {
        @DistributedLock(name = "n")
        Flow.Publisher<String> run() {
            return subscriber -> {};
        }
    }

    static class JoiningFuture {
        @DistributedLock(name = "n", joinTransaction = true)
        CompletableFuture<String> run() {
            return new CompletableFuture<>();
        }
    }

    static class TransactionalMono {
        @Transactional
        @DistributedLock(name = "n")
        public Mono<String> run() {
            return Mono.empty();
        }
    }

    static class ReactiveTransactions {
        @DistributedLock(name = "n")
        Mono<String> run() {
            return Mono.empty();
        }

        @Bean
        @Lazy
        static ReactiveTransactionManager manager() {
            return null; // Its type is enough.
        }
    }

    static class Initializer {
        @PostConstruct
        @DistributedLock(name = "n")
        void run() {}
    }

    static class TransactionWithPlaceholders {
        @Transactional(transactionManager = "${app.manager}", timeoutString = "${app.timeout}")
        @DistributedLock(name = "n")
        public boolean run() {
            return TransactionSynchronizationManager.isActualTransactionActive();
        }
    }

    @Qualifier("manager")
    static class QualifiedClass extends ForeignManager {
        @Bean
        @Primary
        static PlatformTransactionManager usual() {
            return new JdbcTransactionManager(FlightApps.DATABASE);
        }
    }

    static class ForeignManager {
        @Transactional
        @DistributedLock(name = "n")
        public void run() {}

        @Bean
        static PlatformTransactionManager manager() {
            return new PlatformTransactionManager() {
                @Override
                public TransactionStatus getTransaction(TransactionDefinition definition) {
                    return new SimpleTransactionStatus();
                }

                @Override
                public void commit(TransactionStatus status) {}

                @Override
                public void rollback(TransactionStatus status) {}
            };
        }
    }
}
