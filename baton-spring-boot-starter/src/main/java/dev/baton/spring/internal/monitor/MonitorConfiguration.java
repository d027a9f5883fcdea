package dev.baton.spring.internal.monitor;

import dev.baton.Baton;
import dev.baton.spi.LockListener;
import dev.baton.spring.internal.tx.TransactionRules;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.ClassUtils;

/** Listens to the application's Baton, if there is anything to tell: a meter registry, observations or the console. */
@Configuration(proxyBeanMethods = false)
public final class MonitorConfiguration {

    private static final String TRACER = "io.micrometer.tracing.Tracer";

    /** Runs late, so that a registry's own beans may use locks, and reaches a Baton that the application made. */
    @Bean
    SmartInitializingSingleton batonMonitor(
            NameTags tags, ObjectProvider<LockListener> found, ObjectProvider<Baton> batons, TransactionRules rules) {
        return () -> {
            List<LockListener> listeners = found.orderedStream().toList();
            if (!listeners.isEmpty()) {
                Monitor monitor = new Monitor(tags, listeners);
                rules.listen(monitor);
                for (Baton baton : batons) {
                    if (baton instanceof LockListener.Host host) {
                        host.listen(monitor);
                    }
                }
            }
        };
    }

    @Bean
    @Nullable
    LockListener batonSpans(ObjectProvider<ObservationRegistry> registries, ConfigurableListableBeanFactory beans) {
        ObservationRegistry registry = registries.getIfUnique();
        ClassLoader loader = beans.getBeanClassLoader();
        boolean traces = ClassUtils.isPresent(TRACER, loader)
                && beans.getBeanNamesForType(ClassUtils.resolveClassName(TRACER, loader)).length > 0;
        return registry == null ? null : new Spans(registry, traces);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    static final class WithMicrometer {

        @Bean
        @Nullable
        LockListener batonMeters(ObjectProvider<MeterRegistry> registries) {
            MeterRegistry registry = registries.getIfUnique();
            return registry == null ? null : new Meters(registry);
        }

        /** Spring Boot makes a timer of every observation, and these would repeat a part of Baton's own. */
        @Bean
        static MeterFilter batonSpanTimerFilter() {
            return MeterFilter.denyNameStartsWith(Spans.PREFIX);
        }
    }
}
