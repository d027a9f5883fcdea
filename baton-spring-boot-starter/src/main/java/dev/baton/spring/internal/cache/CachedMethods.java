package dev.baton.spring.internal.cache;

import dev.baton.spring.internal.flight.ResultType;
import dev.baton.spring.internal.method.BeanTypes;
import dev.baton.spring.internal.method.ProxyPostProcessor;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.core.ResolvableType;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.ReflectionUtils;

/**
 * Tells the cache manager the declared type of the method that asks, which Spring's {@code Cache} interface does not
 * carry. Advice on either side of Spring's own makes that type current just while Spring looks up the caches.
 */
public final class CachedMethods extends ProxyPostProcessor {

    private static final ThreadLocal<@Nullable Type> CURRENT = new ThreadLocal<>();

    private final Map<String, Set<Type>> typesByCache = new ConcurrentHashMap<>();

    public CachedMethods(int order) {
        super(order);
    }

    @Nullable
    Type currentType() {
        return CURRENT.get();
    }

    /** Returns the type of a cache's values, if all its methods agree on one. */
    Optional<Type> onlyTypeOf(String cache) {
        Set<Type> types = typesByCache.getOrDefault(cache, Set.of());
        return types.size() == 1 ? types.stream().findAny() : Optional.empty();
    }

    @Override
    protected Object advise(Object bean) {
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            Advisor[] advisors = proxy.getAdvisors();
            for (int i = advisors.length - 1; i >= 0; i--) {
                if (advisors[i] instanceof PointcutAdvisor caching
                        && caching.getAdvice() instanceof CacheInterceptor interceptor) {
                    Class<?> beanClass = BeanTypes.classOf(bean);
                    learnTypes(bean, beanClass, interceptor.getCacheOperationSource());
                    // The two have the same default order. Inside the transaction, no load could be shared.
                    boolean swap = i > 0 && advisors[i - 1].getAdvice() instanceof TransactionInterceptor;
                    proxy.removeAdvisor(i);
                    surround(proxy, swap ? i - 1 : i, caching, beanClass);
                    break;
                }
            }
        }
        return bean;
    }

    private static void surround(Advised proxy, int position, PointcutAdvisor caching, Class<?> beanClass) {
        Map<Method, Type> types = new ConcurrentHashMap<>();
        MethodInterceptor outer =
                call -> with(types.computeIfAbsent(call.getMethod(), method -> valueType(method, beanClass)), call);
        // After a cache error Spring proceeds a second time, and would skip whatever advice this call had passed.
        MethodInterceptor repeatable =
                call -> ((ProxyMethodInvocation) call).invocableClone().proceed();
        MethodInterceptor inner = call -> with(null, call);
        Pointcut methods = caching.getPointcut();
        List<Advisor> chain = List.of(
                new DefaultPointcutAdvisor(methods, outer),
                caching,
                new DefaultPointcutAdvisor(methods, repeatable),
                new DefaultPointcutAdvisor(methods, inner),
                // Aspects find their join point in a thread-local, and a future's load changes threads.
                new DefaultPointcutAdvisor(methods, ExposeInvocationInterceptor.INSTANCE));
        for (int i = 0; i < chain.size(); i++) {
            proxy.addAdvisor(position + i, chain.get(i));
        }
    }

    private static @Nullable Object with(@Nullable Type type, MethodInvocation call) throws Throwable {
        Type outer = CURRENT.get();
        CURRENT.set(type);
        try {
            return call.proceed();
        } finally {
            CURRENT.set(outer);
        }
    }

    private void learnTypes(Object bean, Class<?> beanClass, @Nullable CacheOperationSource source) {
        List<Method> methods = Stream.concat(
                        Stream.of(beanClass), Stream.of(bean.getClass().getInterfaces()))
                .flatMap(type -> Stream.of(ReflectionUtils.getAllDeclaredMethods(type)))
                .toList();
        for (Method method : methods) {
            Collection<CacheOperation> operations =
                    source == null ? null : source.getCacheOperations(method, beanClass);
            for (CacheOperation operation : operations == null ? List.<CacheOperation>of() : operations) {
                if (!(operation instanceof CacheEvictOperation)) {
                    operation
                            .getCacheNames()
                            .forEach(cache -> typesByCache
                                    .computeIfAbsent(cache, unused -> ConcurrentHashMap.newKeySet())
                                    .add(valueType(method, beanClass)));
                }
            }
        }
    }

    /** Spring caches what is in a method's {@code Optional}, but not in one that a future yields. */
    private static Type valueType(Method declared, Class<?> beanClass) {
        Method method = AopUtils.getMostSpecificMethod(declared, beanClass);
        Type type = ResultType.of(method, beanClass);
        return ResolvableType.forMethodReturnType(method, beanClass).toClass() == Optional.class
                ? ResultType.argumentOf(type)
                : type;
    }
}
