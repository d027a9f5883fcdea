package dev.baton.spring.internal.config;

import dev.baton.BatonBuilder;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * A Redis connection-details bean, such as a {@code @ServiceConnection} or Docker Compose provides. It is read by
 * reflection, since its interface has another name in each major version of Spring Boot.
 */
record ConnectionDetailsBean(Object details) {

    private static final List<String> TYPES = List.of(
            "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails",
            "org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails");

    /** Finds the bean, unless it is Boot's default, which repeats the properties without their choice of TLS. */
    static Optional<ConnectionDetailsBean> find(ListableBeanFactory beans, @Nullable ClassLoader loader) {
        return TYPES.stream()
                .filter(type -> ClassUtils.isPresent(type, loader))
                .<Object>flatMap(
                        type -> Stream.ofNullable(beans.getBeanProvider(ClassUtils.resolveClassName(type, loader))
                                .getIfAvailable()))
                .filter(bean ->
                        !bean.getClass().getName().matches("org\\.springframework\\.boot\\..*\\.Properties\\w+"))
                .findFirst()
                .map(ConnectionDetailsBean::new);
    }

    void applyTo(BatonBuilder builder, RedisSettings properties) {
        Object standalone = get(details, "getStandalone");
        Object sentinel = get(details, "getSentinel");
        Object cluster = get(details, "getCluster");
        Object server = sentinel != null ? sentinel : cluster != null ? cluster : standalone;
        // Spring Boot 4 keeps the bundle on the details, and 3.5 on the topology.
        SslBundle bundle =
                (SslBundle) Optional.ofNullable(get(details, "getSslBundle")).orElse(get(server, "getSslBundle"));
        new RedisSettings(
                        null,
                        Objects.requireNonNullElse((String) get(standalone, "getHost"), properties.host()),
                        Objects.requireNonNullElse((Integer) get(standalone, "getPort"), properties.port()),
                        Objects.requireNonNullElse((Integer) get(server, "getDatabase"), 0),
                        (String) get(details, "getUsername"),
                        (String) get(details, "getPassword"),
                        new RedisSettings.Ssl(bundle != null, null),
                        sentinel == null
                                ? null
                                : new RedisSettings.Sentinel(
                                        (String) get(sentinel, "getMaster"),
                                        nodes(sentinel),
                                        (String) get(sentinel, "getUsername"),
                                        (String) get(sentinel, "getPassword")),
                        new RedisSettings.Nodes(nodes(cluster)),
                        new RedisSettings.Nodes(nodes(get(details, "getMasterReplica"))))
                .applyTo(builder, bundle);
    }

    private static List<String> nodes(@Nullable Object topology) {
        return get(topology, "getNodes") instanceof List<?> nodes
                ? nodes.stream()
                        .map(node -> get(node, "host") + ":" + get(node, "port"))
                        .toList()
                : List.of();
    }

    private static @Nullable Object get(@Nullable Object target, String accessor) {
        Method method = target == null ? null : ReflectionUtils.findMethod(target.getClass(), accessor);
        if (method == null) {
            return null;
        }
        ReflectionUtils.makeAccessible(method);
        return ReflectionUtils.invokeMethod(method, target);
    }
}
