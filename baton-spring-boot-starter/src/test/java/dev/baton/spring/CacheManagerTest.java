package dev.baton.spring;

import static dev.baton.spring.FlightApps.VALUES;
import static dev.baton.spring.FlightApps.isStored;
import static dev.baton.spring.FlightApps.newId;
import static dev.baton.spring.FlightApps.read;
import static dev.baton.spring.FlightApps.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.LoggingCacheErrorHandler;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.domain.PageRequest;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Methods with Spring's own cache annotations, on two instances. */
class CacheManagerTest {

    static final List<String> SETTINGS = List.of(
            "baton.cache.enabled=true", "spring.cache.redis.time-to-live=1h", "baton.cache.caches.users.ttl=2m");

    @AutoClose
    static final ConfigurableApplicationContext APP = FlightApps.start(SETTINGS, Caching.class, Users.class);

    @AutoClose
    static final ConfigurableApplicationContext OTHER = FlightApps.start(SETTINGS, Caching.class, Users.class);

    final Users users = APP.getBean(Users.class);
    final Users remote = OTHER.getBean(Users.class);
    final CacheManager caches = APP.getBean(CacheManager.class);
    final String id = newId();

    record User(String name, LocalDate joined) {
        static User named(String name) {
            return new User(name, LocalDate.of(2027, 1, 2));
        }
    }

    @EnableCaching(proxyTargetClass = true)
    static class Caching {}

    static class Forgiving implements CachingConfigurer {
        @Override
        public CacheErrorHandler errorHandler() {
            return new LoggingCacheErrorHandler();
        }
    }

    static class Users {
        @Cacheable(cacheNames = "users", key = "#id", sync = true)
        @Transactional
        public User find(String id, Callable<User> body) throws Exception {
            return body.call();
        }

        @Cacheable(cacheNames = "users", key = "#id", sync = true)
        public Optional<User> optional(String id) {
            return Optional.empty();
        }

        @Cacheable(cacheNames = "users", key = "'list-' + #id")
        public List<User> list(String id) {
            return List.of(User.named(newId()));
        }

        @CachePut(cacheNames = "users", key = "#id")
        @Transactional
        public User rename(String id, String name) {
            return User.named(write(id, name));
        }

        @CacheEvict("users")
        public void evict(String id) {}

        @CacheEvict(cacheNames = "users", allEntries = true)
        public void evictAll() {}

        @Cacheable(cacheNames = "texts", sync = true)
        public String text(Object first, Object second) {
            return newId();
        }

        @Cacheable(cacheNames = "later", sync = true)
        public CompletableFuture<User> future(String id) {
            return CompletableFuture.supplyAsync(() -> User.named(newId()));
        }

        @Cacheable(cacheNames = "later", key = "#id", sync = true)
        public CompletableFuture<User> failing(String id, IOException failure) throws IOException {
            throw failure;
        }

        @Cacheable(cacheNames = "unstorable", key = "#id", sync = true)
        @Transactional
        public Map<String, Object> unstorable(String id, Runnable body) {
            body.run();
            return Map.of("count", 1L);
        }

        @Cacheable(cacheNames = "later", key = "'mono-' + #id")
        public Mono<User> mono(String id) {
            return Mono.just(User.named(newId()));
        }

        @Cacheable(cacheNames = "later", key = "'flux-' + #id", sync = true)
        public Flux<User> flux(String id) {
            return Flux.just(User.named(newId()), User.named(newId()));
        }
    }

    @Test
    void fiftyCallersOnTwoInstancesCauseOneTransactionalLoad() {
        List<Outcome<User>> outcomes = Race.run(
                50, caller -> (caller % 2 == 0 ? users : remote).find(id, () -> User.named(write(id, "by " + caller))));

        assertThat(outcomes).extracting(Outcome::get).containsOnly(User.named(read(id)));
    }

    @Test
    void eachMethodOfOneCacheGetsItsDeclaredTypeAndNoClassNameIsStored() throws Exception {
        users.find(id, () -> User.named("first"));

        assertThat(remote.optional(id)).contains(User.named("first"));
        assertThat(remote.list(id)).isEqualTo(users.list(id));
        assertThat(users.optional("none-" + id)).isEmpty();
        assertThat(remote.find("none-" + id, () -> User.named("loaded"))).isNull();
        assertThat(VALUES.command("GET", key("users:" + id)))
                .endsWith(" {\"name\":\"first\",\"joined\":\"2027-01-02\"}")
                .doesNotContain("User");
    }

    @Test
    void futuresAndPublishersAreCached() {
        assertThat(remote.future(id).join()).isEqualTo(users.future(id).join());
        assertThat(remote.flux(id).collectList().block())
                .hasSize(2)
                .isEqualTo(users.flux(id).collectList().block());
        User first = users.mono(id).block();
        FlightApps.await().until(() -> isStored("mono-" + id));
        assertThat(remote.mono(id).block()).isEqualTo(first);
    }

    @Test
    void aLoadersExceptionArrivesAsItIs() {
        IOException failure = new IOException("disk");

        assertThatThrownBy(() -> users.find(id, () -> {
                    throw failure;
                }))
                .isSameAs(failure);
    }

    @Test
    void anExceptionInPlaceOfAFutureArrivesAsItIs() throws IOException {
        IOException failure = new IOException("disk");
        assertThatThrownBy(users.failing(id, failure)::join).cause().isSameAs(failure);
    }

    @Test
    void aLoadThatSpringRepeatsAfterACacheErrorKeepsItsTransaction() {
        try (var app = FlightApps.start(SETTINGS, Caching.class, Forgiving.class, Users.class)) {
            List<Boolean> inTransaction = new ArrayList<>();
            app.getBean(Users.class)
                    .unstorable(
                            id, () -> inTransaction.add(TransactionSynchronizationManager.isActualTransactionActive()));
            assertThat(inTransaction).containsExactly(true, true);
        }
    }

    @Test
    void aFormerTtlThatMeantForeverBecomesTheDefault() {
        List<String> settings = List.of("baton.cache.enabled=true", "spring.cache.redis.time-to-live=-1");
        try (var app = FlightApps.start(settings)) {
            app.getBean(CacheManager.class).getCache("forever").put(id, "value");
            assertThat(Long.parseLong(VALUES.command("TTL", key("forever:" + id))))
                    .isBetween(500L, 600L);
        }
    }

    @Test
    void putsAndEvictionsReachTheOtherInstance() {
        users.rename(id, "renamed");
        assertThat(remote.optional(id)).contains(User.named("renamed"));
        users.evict(id);
        assertThat(remote.optional(id)).isEmpty();

        users.evictAll();
        assertThat(isStored(id)).isFalse();
    }

    @Test
    void aPutInsideATransactionPublishesNothingAndEvictsAtTheCommit() throws Exception {
        users.find(id, () -> User.named("old"));

        APP.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
            users.rename(id, "uncommitted");
            assertThat(Apps.elsewhere(() -> remote.optional(id)).join()).contains(User.named("old"));
        });

        assertThat(isStored(id)).isFalse();
    }

    @Test
    void differentArgumentsNeverShareAKeyAndEqualOnesDo() {
        record ById(int id) {}
        record ByTeam(int id) {}
        String longText = "한".repeat(2000);
        List<List<Object>> calls = List.of(
                List.of("a, b", "c"),
                List.of("a", "b, c"),
                Arrays.asList(null, ""),
                List.of("null", ""),
                List.of(List.of(), 0.5),
                List.of(List.of(""), 0.5),
                List.of(new ById(1), 1),
                List.of(new ByTeam(1), 1),
                List.of(PageRequest.of(0, 10), new int[] {1}),
                List.of(PageRequest.of(1, 10), new int[] {1}),
                List.of(longText, 1),
                List.of(longText, 2));

        List<String> results =
                calls.stream().map(call -> users.text(call.get(0), call.get(1))).toList();

        assertThat(results).doesNotHaveDuplicates();
        assertThat(calls.stream().map(call -> remote.text(call.get(0), call.get(1))))
                .isEqualTo(results);
        assertThat(users.text(new LinkedHashSet<>(List.of(1, 2)), id))
                .isEqualTo(users.text(new LinkedHashSet<>(List.of(2, 1)), id));
        assertThatThrownBy(() -> users.text(new Object(), id)).hasMessageContaining("no text form");
    }

    @Test
    void codeThatUsesACacheDirectlyNeedsOneTypeForIt() {
        Cache texts = caches.getCache("texts");
        Cache mixed = caches.getCache("users");

        assertThat(texts.putIfAbsent(id, "first")).isNull();
        assertThat(texts.putIfAbsent(id, "second").get()).isEqualTo("first");
        assertThat(texts.get(id).get()).isEqualTo("first");
        mixed.put(id, User.named("direct"));
        assertThat(mixed.get(id, User.class)).isEqualTo(User.named("direct"));
        assertThatThrownBy(() -> mixed.get(id)).hasMessageContaining("no single declared type");
    }

    @Test
    void theTtlIsTheCachesOwnOrElseTheFormerOne() {
        users.optional(id);
        users.future(id).join();

        assertThat(Long.parseLong(VALUES.command("TTL", key("users:" + id)))).isBetween(100L, 120L);
        assertThat(Long.parseLong(VALUES.command("TTL", key("later:" + id)))).isBetween(3500L, 3600L);
    }

    @Test
    void theManagerIsOffByDefaultAndABadSettingFailsStartUp() {
        try (var plain = FlightApps.start(List.of())) {
            assertThat(plain.getBeanNamesForType(CacheManager.class)).isEmpty();
        }
        assertThatThrownBy(() -> FlightApps.start(List.of("baton.cache.enabled=true", "baton.cache.caches.a.ttl=0")))
                .hasStackTraceContaining("ttl of 'a'");
    }

    private static String key(String id) {
        return VALUES.keys("*:flight:v:" + id).get(0);
    }
}
