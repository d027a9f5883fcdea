package dev.baton.test;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;

/** Applies {@link WithRedis}. Only Spring's test framework loads this class, through {@code spring.factories}. */
final class WithRedisFactory implements ContextCustomizerFactory {

    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
        WithRedis annotation = TestContextAnnotationUtils.findMergedAnnotation(testClass, WithRedis.class);
        return annotation == null ? null : new OwnRedis(List.of(annotation.value()));
    }

    /** Its equality is part of the key under which Spring keeps a context. */
    private record OwnRedis(List<String> arguments) implements ContextCustomizer {

        private static final String NAME = "batonTestRedis";

        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration merged) {
            RedisServer redis = RedisServer.start(arguments.toArray(String[]::new));
            DefaultSingletonBeanRegistry beans = (DefaultSingletonBeanRegistry) context.getBeanFactory();
            beans.registerSingleton(NAME, redis);
            beans.registerDisposableBean(NAME, redis::close); // The first to be registered is the last to go.
            Map<String, Object> address = Map.of(
                    "baton.url", redis.uri(),
                    "spring.data.redis.url", redis.uri(),
                    "spring.data.redis.host", Ports.HOST,
                    "spring.data.redis.port", redis.port(),
                    "spring.data.redis.ssl.enabled", false);
            context.getEnvironment().getPropertySources().addFirst(new MapPropertySource(NAME, address));
        }
    }
}
