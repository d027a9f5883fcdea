package dev.baton.spring.internal.flight;

import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.ResolvableType;

/** The declared type of the value that a method yields. */
public final class ResultType {

    private ResultType() {}

    /** Looks through a future or {@code Mono}. A {@code Flux} yields a list. */
    public static Type of(Method method, Class<?> beanClass) {
        Type returned = GenericTypeResolver.resolveType(method.getGenericReturnType(), beanClass);
        Class<?> raw = ResolvableType.forType(returned).toClass();
        if (raw.getName().equals("reactor.core.publisher.Flux")) {
            return ResolvableType.forClassWithGenerics(List.class, ResolvableType.forType(argumentOf(returned)))
                    .getType();
        }
        boolean wrapped = Future.class.isAssignableFrom(raw)
                || raw == CompletionStage.class
                || raw.getName().equals("reactor.core.publisher.Mono");
        return wrapped ? argumentOf(returned) : returned;
    }

    public static Type argumentOf(Type wrapper) {
        return wrapper instanceof ParameterizedType generic ? generic.getActualTypeArguments()[0] : Object.class;
    }
}
