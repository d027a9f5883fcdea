package dev.baton.spring.internal.config;

import dev.baton.spi.FlightHost;
import dev.baton.spring.internal.flight.TransactionHooks;
import dev.baton.spring.internal.method.FactoryAwarePostProcessor;
import dev.baton.spring.internal.tx.TransactionRules;
import org.springframework.core.PriorityOrdered;

/** Gives single flight its transaction rules, also on the application's own Baton, or one that is created early. */
final class FlightHooksInstaller extends FactoryAwarePostProcessor implements PriorityOrdered {

    FlightHooksInstaller() {
        super(LOWEST_PRECEDENCE);
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof FlightHost host) {
            host.useFlightHooks(new TransactionHooks(beans().getBean(TransactionRules.class)));
        }
        return bean;
    }
}
