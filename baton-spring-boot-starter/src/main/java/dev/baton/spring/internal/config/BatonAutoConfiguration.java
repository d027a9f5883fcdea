package dev.baton.spring.internal.config;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.spring.BatonCustomizer;
import dev.baton.spring.DistributedLock;
import dev.baton.spring.internal.actuator.EndpointConfiguration;
import dev.baton.spring.internal.actuator.HealthRegistrar;
import dev.baton.spring.internal.lock.LockAdvice;
import dev.baton.spring.internal.method.EarlyBeanCheck;
import dev.baton.spring.internal.method.MethodAdvisingPostProcessor;
import dev.baton.spring.internal.method.Placement;
import dev.baton.spring.internal.monitor.MonitorConfiguration;
import dev.baton.spring.internal.monitor.NameTags;
import dev.baton.spring.internal.tx.ManagerFinder;
import dev.baton.spring.internal.tx.SqlFence;
import dev.baton.spring.internal.tx.TransactionRules;
import java.time.Clock;
import java.time.Duration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Gives an application a {@link Baton}, the annotations and the commit guard. */
@AutoConfiguration(
        beforeName = {
            "org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration",
            "org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration"
        })
@Import({
    EarlyBeanCheck.class,
    SingleFlightConfiguration.class,
    MonitorConfiguration.class,
    EndpointConfiguration.class,
    HealthRegistrar.class
})
@EnableConfigurationProperties(BatonProperties.class)
public final class BatonAutoConfiguration {

    static final int LOCK_ORDER = Ordered.LOWEST_PRECEDENCE - 100;

    @Bean
    @Lazy(false) // A bad setting fails start-up, also with lazy initialization.
    @ConditionalOnMissingBean
    Baton baton(
            BatonProperties properties,
            TransactionRules rules,
            Environment environment,
            ConfigurableListableBeanFactory beans,
            ObjectProvider<BatonCustomizer> customizers) {
        BatonBuilder builder = Baton.builder()
                .application(environment.getProperty("spring.application.name", "application"))
                .scopeHooks(() -> rules.hooks(false, Duration.ZERO));
        if (properties.url() == null && properties.engine() != EngineChoice.Engine.REDISSON) {
            new RedisChoice(beans, environment).applyTo(builder);
        }
        properties.applyTo(builder);
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        return builder.build();
    }

    @Bean
    EngineChoice batonEngineChoice(BatonProperties properties, ConfigurableListableBeanFactory beans) {
        return new EngineChoice(properties, beans);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static TransactionRules batonTransactionGuard(BatonProperties properties, ConfigurableListableBeanFactory beans) {
        BatonProperties.Fence fence = properties.fence();
        if (fence.enabled()
                && !ClassUtils.isPresent("org.springframework.jdbc.core.JdbcTemplate", beans.getBeanClassLoader())) {
            throw new IllegalStateException("baton.fence.enabled needs spring-jdbc and a SQL database");
        }
        return new TransactionRules(
                properties.transactions().join(),
                fence.enabled() ? new SqlFence(fence.createTable(), fence.retention(), Clock.systemUTC()) : null);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ManagerFinder batonManagerFinder() {
        return new ManagerFinder();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static MethodAdvisingPostProcessor<DistributedLock> batonLockPostProcessor() {
        return new MethodAdvisingPostProcessor<>(
                DistributedLock.class, LOCK_ORDER, Placement.OUTSIDE_TRANSACTION, method -> {
                    method.bean(NameTags.class)
                            .declare(method.name(method.annotation().name()));
                    return LockAdvice.of(
                            method, method.bean(BatonProperties.class).maxWait(), method.bean(TransactionRules.class));
                });
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static NameTags batonNameTags(BatonProperties properties) {
        NameTags tags = new NameTags();
        properties.metrics().names().forEach(tags::declare);
        return tags;
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ShutdownOrder batonShutdownOrder(ConfigurableListableBeanFactory beans) {
        return new ShutdownOrder(beans);
    }
}
