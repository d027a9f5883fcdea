package dev.baton.spring.internal.actuator;

import dev.baton.Baton;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/**
 * Adds the {@code baton} health indicator where Actuator is present. It is a proxy, since {@code HealthIndicator} and
 * {@code Health} have another package in each major version of Spring Boot.
 */
public final class HealthRegistrar implements ImportBeanDefinitionRegistrar {

    private static final String BEAN = "batonHealthIndicator";

    private final Environment environment;
    private final BeanFactory beans;
    private final ClassLoader loader;

    HealthRegistrar(Environment environment, BeanFactory beans, ClassLoader loader) {
        this.environment = environment;
        this.beans = beans;
        this.loader = loader;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        boolean byDefault = environment.getProperty("management.health.defaults.enabled", Boolean.class, true);
        if (environment.getProperty("management.health.baton.enabled", Boolean.class, byDefault)
                && !registry.containsBeanDefinition(BEAN)) {
            Stream.of(
                            "org.springframework.boot.health.contributor.HealthIndicator",
                            "org.springframework.boot.actuate.health.HealthIndicator")
                    .filter(type -> ClassUtils.isPresent(type, loader))
                    .findFirst()
                    .ifPresent(type -> registry.registerBeanDefinition(
                            BEAN, definition(ClassUtils.resolveClassName(type, loader))));
        }
    }

    private <T> RootBeanDefinition definition(Class<T> indicator) {
        return new RootBeanDefinition(indicator, () -> {
            HealthReport report = new HealthReport(beans.getBean(Baton.class));
            InvocationHandler handler = (proxy, method, arguments) -> {
                if (method.isDefault()) {
                    return InvocationHandler.invokeDefault(proxy, method, arguments);
                }
                return switch (method.getName()) {
                    case "health" -> health(method.getReturnType(), report.check());
                    case "equals" -> proxy == arguments[0];
                    default -> method.invoke(report, arguments);
                };
            };
            return indicator.cast(Proxy.newProxyInstance(loader, new Class<?>[] {indicator}, handler));
        });
    }

    /** Is {@code Health.status(status).withDetails(details).build()}. */
    private static Object health(Class<?> health, HealthReport.Verdict verdict) throws ReflectiveOperationException {
        Object builder = health.getMethod("status", String.class).invoke(null, verdict.status());
        builder.getClass().getMethod("withDetails", Map.class).invoke(builder, verdict.details());
        return builder.getClass().getMethod("build").invoke(builder);
    }
}
