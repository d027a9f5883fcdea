package dev.baton.spring.internal.method;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.core.Ordered;

/** Advises each bean once, after the auto-proxy creator: when it is ready, or sooner if a cycle of beans needs it. */
public abstract class ProxyPostProcessor extends FactoryAwarePostProcessor
        implements SmartInstantiationAwareBeanPostProcessor {

    private final Set<String> advisedEarly = ConcurrentHashMap.newKeySet();

    /** Takes an order below {@link Ordered#LOWEST_PRECEDENCE}, so that {@code @Scheduled} and listeners call the proxy. */
    protected ProxyPostProcessor(int order) {
        super(order);
    }

    /** Returns the bean, with advice added if it is a proxy, or a new proxy for it. */
    protected abstract Object advise(Object bean);

    @Override
    public final Object getEarlyBeanReference(Object bean, String beanName) {
        advisedEarly.add(beanName);
        return advise(bean);
    }

    @Override
    public final Object postProcessAfterInitialization(Object bean, String beanName) {
        return advisedEarly.remove(beanName) ? bean : advise(bean);
    }
}
