package dev.baton.spring.internal.config;

import dev.baton.BatonBuilder;
import dev.baton.spring.BatonCustomizer;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Finds the application's Redis, where {@code baton.url} names none: in a connection-details bean, or its settings. */
record RedisChoice(ConfigurableListableBeanFactory beans, Environment environment) {

    private static final String FACTORY = "org.springframework.data.redis.connection.RedisConnectionFactory";
    private static final Set<String> DEFAULT_ADDRESS = Set.of("localhost:6379", "127.0.0.1:6379");

    void applyTo(BatonBuilder builder) {
        RedisSettings settings = RedisSettings.bind(environment);
        Optional<ConnectionDetailsBean> details = ConnectionDetailsBean.find(beans, beans.getBeanClassLoader());
        if (details.isPresent()) {
            details.get().applyTo(builder, settings);
            return;
        }
        if (!RedisSettings.areSet(environment) && !isCustomized()) {
            refuseFactoryForAnotherServer();
        }
        settings.applyTo(builder, settings.sslBundle(() -> beans.getBean(SslBundles.class)));
    }

    private boolean isCustomized() {
        return beans.getBeanProvider(BatonCustomizer.class).stream().anyMatch(each -> !(each instanceof EngineChoice));
    }

    /** Instances that each fell back on a Redis of their own host would not exclude each other. */
    private void refuseFactoryForAnotherServer() {
        ClassLoader loader = beans.getBeanClassLoader();
        Object factory = ClassUtils.isPresent(FACTORY, loader)
                ? beans.getBeanProvider(ClassUtils.resolveClassName(FACTORY, loader))
                        .getIfUnique()
                : null;
        addressOf(factory).filter(address -> !DEFAULT_ADDRESS.contains(address)).ifPresent(address -> {
            throw new IllegalStateException("The application's RedisConnectionFactory connects to " + address
                    + ", but no setting says so, and Baton would use localhost:6379. Set baton.url or"
                    + " spring.data.redis.*.");
        });
    }

    /** Reads the properties that Lettuce's and Jedis's factories have in common. */
    private static Optional<String> addressOf(@Nullable Object factory) {
        BeanWrapper bean = factory == null ? null : new BeanWrapperImpl(factory);
        if (bean == null || !bean.isReadableProperty("clusterConfiguration")) {
            return Optional.empty();
        } else if (bean.getPropertyValue("clusterConfiguration") != null) {
            return Optional.of("a cluster");
        } else if (bean.getPropertyValue("sentinelConfiguration") != null) {
            return Optional.of("sentinels");
        }
        return Optional.ofNullable(bean.getPropertyValue("hostName"))
                .map(host -> host + ":" + bean.getPropertyValue("port"));
    }
}
