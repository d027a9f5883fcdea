package dev.baton.spring.internal.method;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds a class's annotated methods, refuses those that no proxy can intercept, and builds the advice for the rest. */
record MethodScanner<A extends Annotation>(
        Class<A> annotationType,
        Function<AnnotatedMethod<A>, MethodInterceptor> adviceFactory,
        ConfigurableListableBeanFactory beans) {

    /** Returns the advice for each annotated method, by its most specific declaration. */
    Map<Method, MethodInterceptor> scan(Class<?> beanClass) {
        if (!AnnotationUtils.isCandidateClass(beanClass, annotationType)) {
            return Map.of();
        }
        Map<Method, MethodInterceptor> advice = new HashMap<>();
        for (Method declared : ReflectionUtils.getAllDeclaredMethods(beanClass)) {
            if (ReflectionUtils.USER_DECLARED_METHODS.matches(declared)) {
                scan(beanClass, declared, advice);
            }
        }
        // Default methods that the class inherits through its interfaces' own interfaces are not among the above.
        for (Method inherited : beanClass.getMethods()) {
            if (inherited.getDeclaringClass().isInterface() && !inherited.isBridge()) {
                scan(beanClass, inherited, advice);
            }
        }
        return Map.copyOf(advice);
    }

    private void scan(Class<?> beanClass, Method declared, Map<Method, MethodInterceptor> advice) {
        if (!annotationsOf(declared).isPresent(annotationType)) {
            return;
        }
        Method method = AopUtils.getMostSpecificMethod(declared, beanClass);
        try {
            advice.computeIfAbsent(method, unused -> adviceFactory.apply(describe(beanClass, method, declared)));
        } catch (IllegalArgumentException e) {
            throw new IllegalStateException(
                    "@" + annotationType.getSimpleName() + " on " + ClassUtils.getQualifiedMethodName(method, beanClass)
                            + " cannot work: " + e.getMessage(),
                    e);
        }
    }

    private AnnotatedMethod<A> describe(Class<?> beanClass, Method method, Method declared) {
        int unreachable = method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL);
        if (unreachable != 0) {
            throw new IllegalArgumentException(
                    "no proxy can intercept a " + Modifier.toString(unreachable) + " method");
        }
        if ((method.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) == 0
                && !method.getDeclaringClass().getPackageName().equals(beanClass.getPackageName())) {
            throw new IllegalArgumentException("no proxy can intercept a package-private method of another package");
        }
        if (Modifier.isFinal(beanClass.getModifiers()) && !isOnAnInterface(beanClass, method)) {
            throw new IllegalArgumentException("its class is final, and no interface declares the method");
        }
        Method annotated = annotationsOf(method).isPresent(annotationType) ? method : declared;
        List<MergedAnnotation<A>> found =
                annotationsOf(annotated).stream(annotationType).toList();
        MergedAnnotation<A> nearest = found.get(0);
        if (found.size() > 1 && found.get(1).getAggregateIndex() == nearest.getAggregateIndex()) {
            throw new IllegalArgumentException("the method has it more than once, through composed annotations");
        }
        Method declaration = (Method) Objects.requireNonNull(nearest.getSource());
        return new AnnotatedMethod<>(nearest.synthesize(), beanClass, method, declaration, beans);
    }

    private static boolean isOnAnInterface(Class<?> beanClass, Method method) {
        return ClassUtils.getAllInterfacesForClassAsSet(beanClass).stream()
                .flatMap(type -> List.of(type.getMethods()).stream())
                .anyMatch(
                        each -> AopUtils.getMostSpecificMethod(each, beanClass).equals(method));
    }

    private static MergedAnnotations annotationsOf(Method method) {
        return MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY);
    }
}
