package dev.baton.spring.internal.actuator;

import java.util.stream.Stream;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/** Adds the {@code baton} health indicator where Actuator is present, whichever major version of it. */
public final class HealthRegistrar implements ImportBeanDefinitionRegistrar {

    private static final String BEAN = "batonHealthIndicator";

    private final Environment environment;
    private final ClassLoader loader;

    HealthRegistrar(Environment environment, ClassLoader loader) {
        this.environment = environment;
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

    /** Has no instance supplier, which ahead-of-time processing refuses. */
    private static RootBeanDefinition definition(Class<?> indicator) {
        RootBeanDefinition definition = new RootBeanDefinition(HealthIndicatorFactory.class);
        definition.setTargetType(ResolvableType.forClassWithGenerics(HealthIndicatorFactory.class, indicator));
        // Or Spring creates the factory to learn its type, perhaps before it can autowire a constructor.
        definition.setAttribute(FactoryBean.OBJECT_TYPE_ATTRIBUTE, indicator);
        definition.setAutowireMode(RootBeanDefinition.AUTOWIRE_CONSTRUCTOR);
        definition.getConstructorArgumentValues().addIndexedArgumentValue(0, indicator);
        return definition;
    }
}
