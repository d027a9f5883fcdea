package dev.baton.spring.internal.method;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Puts advice around the methods that carry one annotation. Of two such post-processors, the first to run is outer. */
public final class MethodAdvisingPostProcessor<A extends Annotation> extends ProxyPostProcessor
        implements SmartInitializingSingleton {

    private final MethodScanner<A> scanner;
    private final Placement placement;
    private final Map<Class<?>, Map<Method, MethodInterceptor>> scanned = new ConcurrentHashMap<>();

    /**
     * Takes a factory that checks one method at start-up and returns its advice. It runs while beans are created, so
     * the advice looks up the beans that it needs on first use.
     */
    public MethodAdvisingPostProcessor(
            Class<A> annotationType,
            int order,
            Placement placement,
            Function<AnnotatedMethod<A>, MethodInterceptor> adviceFactory) {
        super(order);
        this.scanner = new MethodScanner<>(annotationType, adviceFactory);
        this.placement = placement;
    }

    /** Checks lazy, prototype and scoped beans too, so that their mistakes fail start-up and not a later call. */
    @Override
    public void afterSingletonsInstantiated() {
        ConfigurableListableBeanFactory beans = beans();
        for (String name : beans.getBeanDefinitionNames()) {
            Class<?> type = beans.containsSingleton(name) ? null : beans.getType(name, false);
            if (type != null) {
                adviceOf(ClassUtils.getUserClass(type));
            }
        }
    }

    @Override
    protected Object advise(Object bean) {
        if (bean instanceof AopInfrastructureBean) {
            return bean; // Such as a scoped proxy, whose target is advised.
        }
        Class<?> beanClass = BeanTypes.classOf(bean);
        Map<Method, MethodInterceptor> advice = new HashMap<>();
        boolean implementedByAdvice = false;
        for (Class<?> type : BeanTypes.declaringTypesOf(bean)) {
            Map<Method, MethodInterceptor> found = adviceOf(type);
            found.forEach((method, each) -> advice.put(AopUtils.getMostSpecificMethod(method, beanClass), each));
            implementedByAdvice |= !found.isEmpty() && BeanTypes.isImplementedByAdvice(bean, type);
        }
        if (advice.isEmpty()) {
            return bean;
        }
        AdvisedMethods methods = new AdvisedMethods(beanClass, advice);
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            placement.insert(proxy, methods, implementedByAdvice);
            return bean;
        }
        ProxyFactory factory = new ProxyFactory(bean);
        factory.setProxyTargetClass(!Modifier.isFinal(bean.getClass().getModifiers()));
        placement.insert(factory, methods, false);
        return factory.getProxy(beans().getBeanClassLoader());
    }

    private Map<Method, MethodInterceptor> adviceOf(Class<?> type) {
        // Not computeIfAbsent: building advice may create beans, which come back here.
        Map<Method, MethodInterceptor> advice = scanned.get(type);
        if (advice == null) {
            advice = scanner.scan(type, beans());
            scanned.put(type, advice);
        }
        return advice;
    }
}
