package dev.baton.spring.internal.config;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.redisson.RedissonEngines;
import dev.baton.spring.BatonCustomizer;
import java.time.Duration;
import java.util.Locale;
import org.redisson.api.RedissonClient;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.NamedBeanHolder;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Applies {@code baton.engine}, and refuses what the chosen engine cannot guarantee. */
final class EngineChoice implements BatonCustomizer, Ordered, SmartInitializingSingleton {

    /** Whose locks Baton takes. */
    enum Engine {
        /** Baton's own. */
        NATIVE,
        /** Redisson's, through the application's RedissonClient. */
        REDISSON,
        /** Both, for a rolling upgrade from Redisson's to Baton's own. */
        BRIDGE
    }

    private final BatonProperties properties;
    private final ConfigurableListableBeanFactory beans;
    private boolean applied;

    EngineChoice(BatonProperties properties, ConfigurableListableBeanFactory beans) {
        this.properties = properties;
        this.beans = beans;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void customize(BatonBuilder builder) {
        applied = true;
        if (properties.engine() == Engine.NATIVE) {
            return;
        }
        if (!ClassUtils.isPresent("dev.baton.redisson.RedissonEngines", beans.getBeanClassLoader())) {
            throw refusal("needs the dependency dev.baton:baton-redisson");
        }
        new WithRedisson().applyTo(builder);
    }

    /** Ignoring the setting would let this process and the old code hold one lock together. */
    @Override
    public void afterSingletonsInstantiated() {
        if (!applied && properties.engine() != Engine.NATIVE) {
            throw refusal("does not reach the application's own Baton bean. Remove the setting and give"
                    + " RedissonEngines to that bean's builder, or replace the bean with a BatonCustomizer");
        }
    }

    private IllegalStateException refusal(String reason) {
        return new IllegalStateException(
                "baton.engine=" + properties.engine().name().toLowerCase(Locale.ROOT) + " " + reason);
    }

    /** Loaded only where Redisson is present. */
    private final class WithRedisson {

        void applyTo(BatonBuilder builder) {
            if (beans.getBeanNamesForType(RedissonClient.class).length == 0) {
                throw refusal("needs a RedissonClient bean");
            }
            NamedBeanHolder<RedissonClient> bean = beans.resolveNamedBean(RedissonClient.class);
            for (String baton : beans.getBeanNamesForType(Baton.class, false, false)) {
                beans.registerDependentBean(bean.getBeanName(), baton); // Closes Baton first.
            }
            RedissonClient client = bean.getBeanInstance();
            RedissonSettings settings = properties.redisson();
            if (properties.engine() == Engine.BRIDGE) {
                builder.engine(RedissonEngines.bridge(client, settings::oldName));
            } else {
                refuseNativeGuarantees(Duration.ofMillis(client.getConfig().getLockWatchdogTimeout()));
                builder.engine(RedissonEngines.redisson(client, settings::oldName));
            }
        }

        private void refuseNativeGuarantees(Duration watchdog) {
            Integer replicaAcks = properties.replicaAcks();
            if (replicaAcks != null && replicaAcks > 0) {
                throw refusal("cannot honour baton.replica-acks: Redisson's own settings decide about replicas");
            }
            boolean leaseIsSet = Binder.get(beans.getBean(Environment.class))
                    .bind(BatonProperties.PREFIX + ".lease", Duration.class)
                    .isBound();
            if (leaseIsSet && !properties.lease().equals(watchdog)) {
                throw refusal("cannot honour baton.lease: a lock outlives a dead holder by Redisson's"
                        + " lockWatchdogTimeout of " + watchdog.toMillis()
                        + " ms. Make them equal, or remove baton.lease");
            }
        }
    }
}
