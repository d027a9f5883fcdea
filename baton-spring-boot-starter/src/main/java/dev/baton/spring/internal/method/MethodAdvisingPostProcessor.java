package dev.baton.spring.internal.method;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.core.Ordered;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.ClassUtils;

/**
 * Puts advice around the methods that carry one annotation, directly outside their transaction.
 *
 * <p>An ordered advisor could not get there: Spring Retry's order is one below the transaction's, and applications
 * change both. So this runs after the auto-proxy creator and inserts its advice by position, which leaves security,
 * {@code @Async} and {@code @Retryable} outside it. Of two such post-processors, the one that runs first is outer.
 */
public final class MethodAdvisingPostProcessor<A extends Annotation>
        implements SmartInstantiationAwareBeanPostProcessor, SmartInitializingSingleton, Ordered {

    private final MethodScanner<A> scanner;
    private final int order;
    private final Map<Class<?>, Map<Method, MethodInterceptor>> scanned = new ConcurrentHashMap<>();
    private final Set<String> advisedEarly = ConcurrentHashMap.newKeySet();
    private boolean insideTransaction;

    /**
     * Takes a factory that checks one method at start-up and returns its advice. It runs while beans are created, so
     * the advice looks up the beans that it needs on first use.
     *
     * @param order below {@link Ordered#LOWEST_PRECEDENCE}, so that {@code @Scheduled} calls the proxy
     */
    public MethodAdvisingPostProcessor(
            Class<A> annotationType,
            int order,
            ConfigurableListableBeanFactory beans,
            Function<AnnotatedMethod<A>, MethodInterceptor> adviceFactory) {
        this.scanner = new MethodScanner<>(annotationType, adviceFactory, beans);
        this.order = order;
    }

    /** Puts the advice directly inside the transaction instead. */
    public MethodAdvisingPostProcessor<A> insideTransaction() {
        insideTransaction = true;
        return this;
    }

    @Override
    public int getOrder() {
        return order;
    }

    @Override
    public Object getEarlyBeanReference(Object bean, String beanName) {
        advisedEarly.add(beanName);
        return advise(bean);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        return advisedEarly.remove(beanName) ? bean : advise(bean);
    }

    /** Checks lazy, prototype and scoped beans too, so that their mistakes fail start-up and not a later call. */
    @Override
    public void afterSingletonsInstantiated() {
        ConfigurableListableBeanFactory beans = scanner.beans();
        for (String name : beans.getBeanDefinitionNames()) {
            Class<?> type = beans.containsSingleton(name) ? null : beans.getType(name, false);
            if (type != null) {
                adviceOf(ClassUtils.getUserClass(type));
            }
        }
    }

    private Map<Method, MethodInterceptor> adviceOf(Class<?> type) {
        // Not computeIfAbsent: building advice may create beans, which come back here.
        Map<Method, MethodInterceptor> advice = scanned.get(type);
        if (advice == null) {
            advice = scanner.scan(type);
            scanned.put(type, advice);
        }
        return advice;
    }

    private Object advise(Object bean) {
        if (bean instanceof AopInfrastructureBean) {
            return bean; // Such as a scoped proxy, whose target is advised.
        }
        Class<?> beanClass = ClassUtils.getUserClass(AopUtils.getTargetClass(bean));
        Map<Method, MethodInterceptor> advice = new HashMap<>(adviceOf(beanClass));
        if (bean instanceof Advised proxy) {
            // A repository's interface is implemented by the proxy alone.
            for (Class<?> type : proxy.getProxiedInterfaces()) {
                if (!type.isAssignableFrom(beanClass)) {
                    adviceOf(type).forEach((m, a) -> advice.put(AopUtils.getMostSpecificMethod(m, beanClass), a));
                }
            }
        }
        if (advice.isEmpty()) {
            return bean;
        }
        Dispatcher dispatcher = new Dispatcher(beanClass, advice);
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            insert(proxy, dispatcher, dispatcher.interceptor());
            return bean;
        }
        ProxyFactory factory = new ProxyFactory(bean);
        factory.setProxyTargetClass(!Modifier.isFinal(bean.getClass().getModifiers()));
        insert(factory, dispatcher, dispatcher.interceptor());
        return factory.getProxy(scanner.beans().getBeanClassLoader());
    }

    private void insert(Advised proxy, Pointcut pointcut, MethodInterceptor advice) {
        Advisor[] advisors = proxy.getAdvisors();
        int position = 0;
        while (position < advisors.length && !(advisors[position].getAdvice() instanceof TransactionInterceptor)) {
            position++;
        }
        if (position < advisors.length && insideTransaction) {
            position++;
        } else if (position < advisors.length) {
            proxy.addAdvisor(position + 1, new DefaultPointcutAdvisor(pointcut, BodyFailure.RECORDER));
        }
        proxy.addAdvisor(position, new DefaultPointcutAdvisor(pointcut, advice));
    }

    /** Finds the advice for a method as a proxy sees it, which may be an interface's or a bridge. */
    private static final class Dispatcher extends StaticMethodMatcherPointcut {

        private final Class<?> beanClass;
        private final Map<Method, MethodInterceptor> advice;

        Dispatcher(Class<?> beanClass, Map<Method, MethodInterceptor> advice) {
            this.beanClass = beanClass;
            this.advice = new ConcurrentHashMap<>(advice);
        }

        @Override
        public boolean matches(Method method, Class<?> targetClass) {
            MethodInterceptor found = advice.get(AopUtils.getMostSpecificMethod(method, beanClass));
            if (found != null) {
                advice.putIfAbsent(method, found);
            }
            return found != null;
        }

        MethodInterceptor interceptor() {
            return call -> Objects.requireNonNull(advice.get(call.getMethod())).invoke(call);
        }
    }
}
