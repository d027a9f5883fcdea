package dev.baton.spring;

import static dev.baton.spring.Apps.WAIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Lease;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.redisson.api.RedissonClient;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

class EngineSettingTest {

    /** Lends out a running client, which is quicker than starting one. */
    static class SharedClient {
        @Bean(destroyMethod = "")
        RedissonClient redisson() {
            return Fleet.Engine.REDISSON.second().context().getBean(RedissonClient.class);
        }
    }

    static class OwnBaton {
        @Bean
        Baton own() {
            return Baton.connect(Fleet.REDIS.uri());
        }
    }

    static class Reports {
        private int builds;

        @SingleFlight(name = "engine-report", ttl = "1m")
        public int report() {
            return ++builds;
        }
    }

    @Test
    void singleFlightWorksOnTheBridge() {
        try (var app = startWithFlight("bridge")) {
            Reports reports = app.getBean(Reports.class);

            assertThat(List.of(reports.report(), reports.report())).containsExactly(1, 1);
        }
    }

    @Test
    void singleFlightOnTheRedissonEngineFailsStartUp() {
        assertThatThrownBy(() -> startWithFlight("redisson"))
                .hasStackTraceContaining("Reports.report")
                .hasStackTraceContaining("Single flight needs Baton's native engine");
    }

    @Test
    void theFirstMatchingRuleGivesRedissonsName() {
        List<String> settings = List.of(
                "baton.engine=Redisson",
                "baton.redisson.names[0].from=nightly",
                "baton.redisson.names[0].to=jobs/nightly",
                "baton.redisson.names[1].from=order:*",
                "baton.redisson.names[1].to=LOCK:{*}:order",
                "baton.redisson.names[2].from=order*",
                "baton.redisson.names[2].to=other*");
        try (var app = Apps.start(settings, SharedClient.class);
                Lease lease = app.getBean(Baton.class)
                        .lockAll(List.of("nightly", "nightly-2", "order:7*", "orders"))
                        .acquire(WAIT)) {
            RedissonClient redisson = app.getBean(RedissonClient.class);

            assertThat(List.of("jobs/nightly", "nightly-2", "LOCK:{7*}:order", "others"))
                    .allMatch(name -> redisson.getLock(name).isLocked());
            assertThat(lease.token("order:7*")).isPositive();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            baton.engine=redisson baton.replica-acks=1 | cannot honour baton.replica-acks
            baton.engine=redisson baton.lease=1s | lockWatchdogTimeout of 3000 ms
            baton.engine=jedis | baton.engine
            baton.redisson.names[0].from=order:* baton.redisson.names[0].to=order | one is 'order:*' to 'order'
            baton.redisson.names[0].from=*:lock baton.redisson.names[0].to=* | at the end of from
            baton.redisson.names[0].from=order | needs a from and a to
            """)
    void aSettingThatCannotBeHonouredFailsStartUp(String settings, String message) {
        assertThatThrownBy(() -> Apps.start(List.of(settings.split(" ", -1)), SharedClient.class))
                .hasStackTraceContaining(message);
    }

    @Test
    void aMissingClientFailsStartUp() {
        assertThatThrownBy(() -> Apps.start(List.of("baton.engine=bridge")))
                .hasRootCauseMessage("baton.engine=bridge needs a RedissonClient bean");
    }

    @Test
    void aMissingModuleFailsStartUp() {
        var app = Apps.prepare(List.of("baton.engine=redisson"), List.of());
        app.setClassLoader(new FilteredClassLoader("dev.baton.redisson", "org.redisson"));

        assertThatThrownBy(app::refresh)
                .hasRootCauseMessage("baton.engine=redisson needs the dependency dev.baton:baton-redisson");
    }

    @Test
    void anOwnBatonThatWouldIgnoreTheSettingFailsStartUp() {
        assertThatThrownBy(() -> Apps.start(List.of("baton.engine=bridge"), SharedClient.class, OwnBaton.class))
                .hasMessageContaining("does not reach the application's own Baton bean");
    }

    @Test
    void theRedissonEngineNeedsNoAddressOfItsOwn() {
        List<String> settings = List.of(
                "baton.engine=redisson", "spring.data.redis.masterreplica.nodes=127.0.0.1:" + Fleet.REDIS.port());
        try (var app = Apps.start(settings, SharedClient.class);
                Lease lease = app.getBean(Baton.class).lock("no-address").acquire(WAIT)) {
            assertThat(lease.isHeld()).isTrue();
        }
    }

    @Test
    void theClientOutlivesBaton() {
        try (var app = Apps.start(List.of("baton.engine=redisson"), SharedClient.class)) {
            assertThat(app.getBeanFactory().getDependentBeans("redisson")).contains("baton");
        }
    }

    private static ConfigurableApplicationContext startWithFlight(String engine) {
        return Apps.start(
                List.of("baton.engine=" + engine, "baton.url=" + Fleet.REDIS.uri()), SharedClient.class, Reports.class);
    }
}
