package dev.baton.spring.internal.method;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.target.EmptyTargetSource;
import org.springframework.util.ClassUtils;

/** What a bean is, behind its proxy. */
public final class BeanTypes {

    private BeanTypes() {}

    /** Returns the class whose methods run. */
    public static Class<?> classOf(Object bean) {
        return ClassUtils.getUserClass(AopUtils.getTargetClass(bean));
    }

    /** Returns where its annotations stand: its class, and the interfaces that only a proxy implements. */
    public static List<Class<?>> declaringTypesOf(Object bean) {
        Class<?> beanClass = classOf(bean);
        Stream<Class<?>> interfaces = Stream.of(bean.getClass().getInterfaces());
        // A JDK proxy's own methods are final, and have lost their generic types.
        return Proxy.isProxyClass(beanClass)
                ? interfaces.toList()
                : Stream.concat(Stream.of(beanClass), interfaces.filter(type -> !type.isAssignableFrom(beanClass)))
                        .toList();
    }

    /** Tells whether calls of this type end in one of the proxy's interceptors, as a repository's do. */
    static boolean isImplementedByAdvice(Object bean, Class<?> type) {
        return bean instanceof Advised proxy
                && (proxy.getTargetSource() instanceof EmptyTargetSource || !type.isAssignableFrom(classOf(bean)));
    }
}
