package dev.baton.spring.internal.method;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.Ordered;

/**
 * A post-processor with nothing to autowire. To resolve even one parameter, Spring creates each {@code FactoryBean}
 * whose type it does not know, with the beans that it needs, too early for any advice.
 */
public abstract class FactoryAwarePostProcessor implements BeanPostProcessor, BeanFactoryAware, Ordered {

    private final int order;
    private @Nullable ConfigurableListableBeanFactory beans;

    protected FactoryAwarePostProcessor(int order) {
        this.order = order;
    }

    @Override
    public final int getOrder() {
        return order;
    }

    @Override
    public final void setBeanFactory(BeanFactory beans) {
        this.beans = (ConfigurableListableBeanFactory) beans;
    }

    protected final ConfigurableListableBeanFactory beans() {
        return Objects.requireNonNull(beans);
    }
}
