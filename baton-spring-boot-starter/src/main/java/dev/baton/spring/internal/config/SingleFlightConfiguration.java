package dev.baton.spring.internal.config;

import static dev.baton.spring.internal.config.BatonAutoConfiguration.LOCK_ORDER;

import dev.baton.Baton;
import dev.baton.spring.SingleFlight;
import dev.baton.spring.SingleFlightEvict;
import dev.baton.spring.internal.cache.CacheSettings;
import dev.baton.spring.internal.cache.CachedMethods;
import dev.baton.spring.internal.cache.FlightCacheManager;
import dev.baton.spring.internal.flight.EvictAdvice;
import dev.baton.spring.internal.flight.FlightAdvice;
import dev.baton.spring.internal.flight.FlightMethods;
import dev.baton.spring.internal.method.MethodAdvisingPostProcessor;
import dev.baton.spring.internal.method.Placement;
import dev.baton.spring.internal.monitor.NameTags;
import dev.baton.spring.internal.tx.TransactionRules;
import java.time.Duration;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.CacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/**
 * Gives an application single flight. From the outside in, a method's advice is: cache, single flight, lock,
 * transaction, eviction. So a hit takes no lock, and an eviction precedes the lock's release.
 */
@Configuration(proxyBeanMethods = false)
final class SingleFlightConfiguration {

    private static final String CACHE_ENABLED = BatonProperties.PREFIX + ".cache.enabled";

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static FlightMethods batonFlightMethods() {
        return new FlightMethods();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static FlightHooksInstaller batonFlightHooks() {
        return new FlightHooksInstaller();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static MethodAdvisingPostProcessor<SingleFlight> batonFlightPostProcessor() {
        return new MethodAdvisingPostProcessor<>(
                SingleFlight.class, LOCK_ORDER - 1, Placement.OUTSIDE_TRANSACTION, method -> {
                    method.bean(NameTags.class)
                            .declare(method.name(method.annotation().name()));
                    return FlightAdvice.of(
                            method, method.bean(FlightMethods.class), method.bean(TransactionRules.class));
                });
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static MethodAdvisingPostProcessor<SingleFlightEvict> batonEvictPostProcessor() {
        return new MethodAdvisingPostProcessor<>(
                SingleFlightEvict.class,
                LOCK_ORDER + 1,
                Placement.INSIDE_TRANSACTION,
                method ->
                        new EvictAdvice(method, method.bean(FlightMethods.class), method.bean(TransactionRules.class)));
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnBooleanProperty(CACHE_ENABLED)
    static CachedMethods batonCachedMethods() {
        return new CachedMethods(LOCK_ORDER - 2);
    }

    @Bean
    @Primary
    @Lazy(false)
    @ConditionalOnBooleanProperty(CACHE_ENABLED)
    CacheManager batonCacheManager(
            Baton baton, BatonProperties properties, CachedMethods methods, Environment environment) {
        CacheSettings settings = properties.cache();
        Duration fallbackTtl = Binder.get(environment)
                .bind("spring.cache.redis.time-to-live", Duration.class)
                .orElse(Duration.ZERO);
        return new FlightCacheManager(baton, settings, fallbackTtl, methods);
    }
}
