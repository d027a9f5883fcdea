package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.spring.internal.actuator.BatonEndpoint;
import dev.baton.spring.internal.config.BatonAutoConfiguration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.GeneratedFiles;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.generate.NameGenerator;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.core.env.Environment;
import org.springframework.javapoet.ClassName;
import org.springframework.web.filter.reactive.HiddenHttpMethodFilter;

class EndpointAccessTest {

    private static final String EXPOSED = "management.endpoints.web.exposure.include=*";

    private final WebApplicationContextRunner runner = new WebApplicationContextRunner()
            .withInitializer(app -> app.getEnvironment().setConversionService(new ApplicationConversionService()))
            .withConfiguration(AutoConfigurations.of(BatonAutoConfiguration.class))
            .withPropertyValues("baton.url=" + Apps.REDIS.uri());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "management.endpoint.baton.access=unrestricted",
                EXPOSED + " management.endpoint.baton.access=none"
            })
    void theEndpointIsAbsentUnlessExposedAndAllowed(String settings) {
        runner.withPropertyValues(settings.split(" "))
                .run(app -> assertThat(app).hasSingleBean(Baton.class).doesNotHaveBean(BatonEndpoint.class));
    }

    @ParameterizedTest
    @CsvSource({
        "unrelated=true, 403",
        "management.endpoints.access.default=unrestricted, 403",
        "management.endpoint.baton.enabled=true, 403",
        "management.endpoint.baton.access=unrestricted management.endpoints.access.max-permitted=read-only, 403",
        "management.endpoint.baton.access=UNRESTRICTED, 204"
    })
    void onlyItsOwnGrantAllowsRevoking(String settings, int status) {
        runner.withPropertyValues(EXPOSED)
                .withPropertyValues(settings.split(" "))
                .run(app -> {
                    Lease lease = app.getBean(Baton.class).lock("granted").acquire(Apps.WAIT);
                    var response = app.getBean(BatonEndpoint.class)
                            .revoke(SecurityContext.NONE, "granted", Long.toString(lease.token()), null);
                    lease.close();

                    assertThat(response.getStatus()).isEqualTo(status);
                });
    }

    @Test
    void webFluxsHiddenMethodFilterRulesOutRevoking() {
        runner.withPropertyValues(EXPOSED, "management.endpoint.baton.access=unrestricted")
                .withBean(HiddenHttpMethodFilter.class)
                .run(app -> {
                    var response = app.getBean(BatonEndpoint.class).revoke(SecurityContext.NONE, "any", "1", null);
                    assertThat(response.getStatus()).isEqualTo(403);
                    assertThat(response.getBody().toString()).contains("hiddenmethod");
                });
    }

    @Test
    void healthCanBeSwitchedOff() {
        runner.withPropertyValues("management.health.baton.enabled=false")
                .run(app -> assertThat(app).doesNotHaveBean(HealthIndicator.class));
    }

    static class AutowiredEarly {
        @Bean
        static BeanFactoryPostProcessor early(Environment environment) {
            return beans -> {};
        }
    }

    @Test
    void healthIsThereAfterABeanWasAutowiredBeforeThePostProcessors() {
        runner.withUserConfiguration(AutowiredEarly.class)
                .run(app -> assertThat(
                                app.getBean(HealthIndicator.class).health().getStatus())
                        .isEqualTo(Status.UP));
    }

    @Test
    void theApplicationCanBeProcessedAheadOfTime() {
        try (var app = Apps.prepare(List.of("baton.cache.enabled=true"), List.of())) {
            var files = new InMemoryGeneratedFiles();
            var generation = new DefaultGenerationContext(new NameGenerator(ClassName.get("app", "Shop")), files);
            new ApplicationContextAotGenerator().processAheadOfTime(app, generation);
            generation.writeGeneratedContent();
            assertThat(files.getGeneratedFiles(GeneratedFiles.Kind.SOURCE).keySet())
                    .anyMatch(name -> name.contains("Health"));
        }
    }

    @Test
    void theRedissonEngineSaysThatItHasNothingToInspect() {
        runner.withPropertyValues(EXPOSED, "baton.engine=redisson")
                .withUserConfiguration(EngineSettingTest.SharedClient.class)
                .run(app -> {
                    var response = app.getBean(BatonEndpoint.class).locks(null, null, null, null, null);

                    assertThat(response.getStatus()).isEqualTo(501);
                    assertThat(response.getBody().toString()).contains("Redisson engine");
                    assertThat(app.getBean(HealthIndicator.class).health().getStatus())
                            .isEqualTo(Status.UNKNOWN);
                });
    }
}
