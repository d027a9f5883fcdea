package dev.baton.spring.internal.method;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcut;

/** Finds the advice for one bean's method as its proxy sees it, which may be an interface's or a bridge. */
final class AdvisedMethods extends StaticMethodMatcherPointcut {

    private final Class<?> beanClass;
    private final Map<Method, MethodInterceptor> advice;

    AdvisedMethods(Class<?> beanClass, Map<Method, MethodInterceptor> advice) {
        this.beanClass = beanClass;
        this.advice = new ConcurrentHashMap<>(advice);
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        MethodInterceptor found = advice.get(AopUtils.getMostSpecificMethod(method, beanClass));
        if (found != null) {
            advice.putIfAbsent(method, found);
        }
        return found != null;
    }

    MethodInterceptor interceptor() {
        return call -> Objects.requireNonNull(advice.get(call.getMethod())).invoke(call);
    }
}
