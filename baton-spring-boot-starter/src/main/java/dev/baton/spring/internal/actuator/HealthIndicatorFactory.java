package dev.baton.spring.internal.actuator;

import dev.baton.Baton;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.ObjectProvider;

/**
 * Makes the health indicator. It is a proxy, since {@code HealthIndicator} and {@code Health} have another package in
 * each major version of Spring Boot.
 *
 * @param baton asked for late, since Spring creates a factory early to learn its type
 */
record HealthIndicatorFactory<T>(Class<T> indicator, ObjectProvider<Baton> baton) implements FactoryBean<T> {

    @Override
    public Class<T> getObjectType() {
        return indicator;
    }

    @Override
    public T getObject() {
        HealthReport report = new HealthReport(baton.getObject());
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.isDefault()) {
                return InvocationHandler.invokeDefault(proxy, method, arguments);
            }
            return switch (method.getName()) {
                case "health" -> health(method.getReturnType(), report.check());
                case "equals" -> proxy == arguments[0];
                default -> method.invoke(report, arguments);
            };
        };
        return indicator.cast(Proxy.newProxyInstance(indicator.getClassLoader(), new Class<?>[] {indicator}, handler));
    }

    /** Is {@code Health.status(status).withDetails(details).build()}. */
    private static Object health(Class<?> health, HealthReport.Verdict verdict) throws ReflectiveOperationException {
        Object builder = health.getMethod("status", String.class).invoke(null, verdict.status());
        builder.getClass().getMethod("withDetails", Map.class).invoke(builder, verdict.details());
        return builder.getClass().getMethod("build").invoke(builder);
    }
}
