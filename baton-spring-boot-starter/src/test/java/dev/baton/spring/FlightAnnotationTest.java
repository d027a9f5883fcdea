package dev.baton.spring;

import static dev.baton.spring.FlightApps.VALUES;
import static dev.baton.spring.FlightApps.isStored;
import static dev.baton.spring.FlightApps.newId;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.io.IOException;
import java.time.Duration;
import java.time.YearMonth;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class FlightAnnotationTest {

    @AutoClose
    static final ConfigurableApplicationContext APP =
            FlightApps.start(List.of("report.ttl=5 m"), Reports.class, Freshness.class, Threads.class);

    final Reports reports = APP.getBean(Reports.class);
    final String id = newId();

    record Report(YearMonth month, List<Long> totals) {}

    static final Report MAY = new Report(YearMonth.of(2027, 5), List.of(1L));

    @EnableAsync(proxyTargetClass = true)
    static class Threads {}

    @Component("freshness")
    static class Freshness {
        public Duration left(Long seconds) {
            return Duration.ofSeconds(seconds);
        }
    }

    abstract static class Repository<T> {
        @SingleFlight(name = "inherited", key = "#id", ttl = "5m")
        public List<T> all(String id, Supplier<List<T>> body) {
            return body.get();
        }
    }

    static class Reports extends Repository<Report> {
        @SingleFlight(
                name = "report",
                key = {"#id", "#part"},
                ttl = "${report.ttl}")
        public Optional<Report> optional(Object id, int part, Callable<Optional<Report>> body) throws Exception {
            return body.call();
        }

        @SingleFlight(name = "future", key = "#id", ttl = "5m")
        public CompletableFuture<Report> future(String id, Supplier<CompletableFuture<Report>> body) {
            return body.get();
        }

        @Async
        @SingleFlight(name = "future", key = "#id", ttl = "5m")
        public CompletableFuture<Report> async(String id, Supplier<CompletableFuture<Report>> body) {
            return body.get();
        }

        @SingleFlight(name = "mono", key = "#id", ttl = "5m")
        public Mono<Report> mono(String id, Supplier<Mono<Report>> body) {
            return body.get();
        }

        @SingleFlight(name = "short", key = "#id", ttl = "5m", resultTtl = "@freshness.left(#result)", staleFor = "1h")
        public long shortLived(String id) {
            return 60;
        }

        @SingleFlight(name = "single", ttl = "5m")
        public String single() {
            return newId();
        }

        @SingleFlightEvict(name = "single")
        public void evictSingle() {}

        @SingleFlightEvict(name = "inherited")
        public void evictAll() {}

        @SingleFlightEvict(
                name = {"inherited", "future"},
                key = "#ids")
        public void evictEach(List<String> ids, Runnable body) {
            body.run();
        }

        @SingleFlightEvict(name = "inherited", key = "#id")
        public CompletableFuture<String> evictLater(String id, CompletableFuture<String> work) {
            return work;
        }

        @SingleFlightEvict(name = "inherited", key = "#id")
        public Mono<String> evictReactively(String id, Mono<String> work) {
            return work;
        }
    }

    @Test
    void optionalsNullsAndInheritedGenericsComeBackAsDeclared() throws Exception {
        reports.optional(id, 1, () -> Optional.of(MAY));
        reports.optional(id, 2, Optional::empty);
        reports.all(id, () -> List.of(MAY));
        reports.all(id + "null", () -> null);

        assertThat(reports.optional(id, 1, this::mustNotLoad)).contains(MAY);
        assertThat(reports.optional(id, 2, this::mustNotLoad)).isEmpty();
        assertThat(reports.all(id, this::mustNotLoad)).containsExactly(MAY);
        assertThat(reports.all(id + "null", this::mustNotLoad)).isNull();
        assertThat(APP.getBean(Baton.class)
                        .singleFlight("report", Report.class)
                        .ttl(Duration.ofMinutes(1))
                        .build()
                        .peek(id + ":1"))
                .contains(MAY);
    }

    @Test
    void futuresAndMonosLoadOnce() {
        List<Outcome<Report>> outcomes = Race.run(18, caller -> {
            Report own = new Report(MAY.month(), List.of((long) caller));
            return switch (caller % 3) {
                case 0 ->
                    reports.future(id, () -> CompletableFuture.supplyAsync(() -> own))
                            .get();
                case 1 ->
                    reports.async(id, () -> CompletableFuture.completedFuture(own))
                            .get();
                default -> reports.mono(id, () -> Mono.just(own)).block();
            };
        });

        assertThat(outcomes.stream().map(Outcome::get).distinct()).hasSize(2);
    }

    @Test
    void aMonoIsLookedUpAtEachSubscriptionAndAnEmptyOneIsStored() {
        Mono<Report> empty = reports.mono(id, Mono::empty);
        assertThat(isStored(id)).isFalse();

        assertThat(empty.block()).isNull();
        assertThat(reports.mono(id, this::mustNotLoad).block()).isNull();
    }

    @Test
    void failuresArriveAsTheyAreAndAreNotStored() {
        IOException failure = new IOException("disk");

        assertThatThrownBy(() -> reports.optional(id, 1, () -> {
                    throw failure;
                }))
                .isSameAs(failure);
        assertThatThrownBy(reports.future(id, () -> CompletableFuture.failedFuture(failure))::join)
                .cause()
                .isSameAs(failure);
        assertThatThrownBy(reports.async(id, () -> CompletableFuture.failedFuture(failure))::join)
                .hasRootCause(failure);
        assertThatThrownBy(reports.mono(id, () -> Mono.error(failure))::block).hasCause(failure);
        assertThat(isStored(id)).isFalse();
    }

    @Test
    void aLoaderThatAsksForItsOwnKeyGetsAClearErrorNotAHang() {
        assertThatThrownBy(() -> reports.all(id, () -> reports.all(id, List::of)))
                .hasMessageContaining("asked for its own key");
        assertThatThrownBy(reports.future(id, () -> reports.future(id, this::mustNotLoad))::join)
                .hasMessageContaining("asked for its own key");
        assertThatThrownBy(reports.mono(
                        id, () -> Mono.delay(Duration.ofMillis(1)).then(reports.mono(id, this::mustNotLoad)))::block)
                .hasMessageContaining("asked for its own key");
    }

    @Test
    void theResultShortensTheTtl() {
        assertThat(reports.shortLived(id)).isEqualTo(60);

        assertThat(ttl("v")).isBetween(40L, 60L);
        assertThat(ttl("s")).isBetween(3640L, 3660L);
    }

    @Test
    void anUnusableKeyIsAClearErrorAndTheBodyDoesNotRun() {
        for (Object key : new Object[] {null, " ", new Object(), List.of(1, 2)}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> reports.optional(key, 1, this::mustNotLoad))
                    .withMessageContaining("Reports.optional");
        }
        assertThatIllegalArgumentException().isThrownBy(() -> reports.evictEach(List.of(), this::mustNotLoad));
    }

    @Test
    void withNoKeyEveryValueOfTheNameIsEvicted() {
        String before = reports.single();
        reports.all(id, List::of);
        assertThat(reports.single()).isEqualTo(before);

        reports.evictSingle();
        reports.evictAll();

        assertThat(reports.single()).isNotEqualTo(before);
        assertThat(isStored(id)).isFalse();
    }

    @Test
    void withNoTransactionEachNameAndElementIsEvictedHoweverTheMethodEnds() {
        String second = newId();
        String kept = newId();
        Stream.of(id, second, kept).forEach(key -> reports.all(key, List::of));
        reports.future(id, () -> CompletableFuture.completedFuture(MAY)).join();

        assertThatThrownBy(() -> reports.evictEach(List.of(id, second), this::mustNotLoad))
                .isInstanceOf(AssertionError.class);

        assertThat(Stream.of(id, second, kept).map(FlightApps::isStored)).containsExactly(false, false, true);
    }

    @Test
    void aFutureOrMonoEvictsWhenItsWorkEnds() {
        reports.all(id, List::of);
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<String> call = reports.evictLater(id, work);
        assertThat(isStored(id)).isTrue();
        work.complete("done");
        assertThat(call.join()).isEqualTo("done");
        assertThat(isStored(id)).isFalse();

        reports.all(id, List::of);
        Mono<String> pipeline = reports.evictReactively(id, Mono.just("done"));
        assertThat(isStored(id)).isTrue();
        assertThat(pipeline.block()).isEqualTo("done");
        assertThat(isStored(id)).isFalse();
    }

    static class NoKey {
        @SingleFlight(name = "a", ttl = "5m")
        public String wrong(long id) {
            return "";
        }
    }

    static class NoResult {
        @SingleFlight(name = "a", ttl = "5m")
        public void wrong() {}
    }

    static class ZeroTtl {
        @SingleFlight(name = "a", ttl = "0s")
        public String wrong() {
            return "";
        }
    }

    static class ManyValues {
        @SingleFlight(name = "a", ttl = "5m")
        public Flux<String> wrong() {
            return Flux.empty();
        }
    }

    static class MissingParameter {
        @SingleFlightEvict(name = "a", key = "#other")
        public void wrong(long id) {}
    }

    static class Final {
        @SingleFlight(name = "a", ttl = "5m")
        public final String wrong() {
            return "";
        }
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of(NoKey.class, "parameters but no key"),
                Arguments.of(NoResult.class, "no result"),
                Arguments.of(ZeroTtl.class, "ttl of 'a'"),
                Arguments.of(ManyValues.class, "Flux"),
                Arguments.of(MissingParameter.class, "#other"),
                Arguments.of(Final.class, "final"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeFailsStartUpAndNamesTheMethod(Class<?> bean, String reason) {
        assertThatThrownBy(() -> FlightApps.start(List.of(), bean))
                .hasStackTraceContaining(bean.getSimpleName() + ".wrong cannot work")
                .satisfies(failure -> assertThat(NestedExceptionUtils.getMostSpecificCause(failure))
                        .hasMessageContaining(reason));
    }

    private long ttl(String kind) {
        return Long.parseLong(VALUES.command(
                "TTL", VALUES.keys("*:flight:" + kind + ":short:" + id).get(0)));
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // It stands in for any loader.
    private <T> T mustNotLoad() {
        throw new AssertionError("The body ran for " + id);
    }
}
