package dev.baton.spring.internal.method;

import dev.baton.spring.DistributedLock;
import dev.baton.spring.SingleFlight;
import dev.baton.spring.SingleFlightEvict;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.support.AbstractBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Refuses an annotated bean that is created before Baton's post-processors are in place, and would run without its
 * advice. It is a registrar so as to be there before any bean. An object that the factory did not create, such as a
 * test's mock, does not pass through it.
 */
public final class EarlyBeanCheck implements ImportBeanDefinitionRegistrar, BeanPostProcessor {

    private static final List<Class<? extends Annotation>> ANNOTATIONS =
            List.of(DistributedLock.class, SingleFlight.class, SingleFlightEvict.class);

    private final AbstractBeanFactory beans;
    private volatile boolean inPlace;

    EarlyBeanCheck(BeanFactory beans) {
        this.beans = (AbstractBeanFactory) beans;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        beans.addBeanPostProcessor(this);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        // Spring adds all Ordered post-processors in one step.
        if (inPlace || beans.getBeanPostProcessors().stream().anyMatch(MethodAdvisingPostProcessor.class::isInstance)) {
            inPlace = true;
        } else {
            BeanTypes.declaringTypesOf(bean).forEach(EarlyBeanCheck::refuseAnnotated);
        }
        return bean;
    }

    private static void refuseAnnotated(Class<?> type) {
        for (Class<? extends Annotation> annotation : ANNOTATIONS) {
            List<Method> methods = MethodScanner.annotatedMethods(type, annotation);
            if (!methods.isEmpty()) {
                throw AnnotatedMethod.cannotWork(
                        annotation,
                        type,
                        methods.get(0),
                        "its bean is created for a post-processor, before it can get a proxy. Let that ask for it"
                                + " through an ObjectProvider or a @Lazy parameter, and make its @Bean method static",
                        null);
            }
        }
    }
}
