package dev.baton.spring.internal.method;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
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
        Class<A> annotationType, Function<AnnotatedMethod<A>, MethodInterceptor> adviceFactory) {

    private static final List<String> LIFECYCLE_CALLBACKS =
            List.of("jakarta.annotation.PostConstruct", "jakarta.annotation.PreDestroy");

    /** Returns the methods that have or inherit the annotation, in each of their declarations. */
    static List<Method> annotatedMethods(Class<?> type, Class<? extends Annotation> annotationType) {
        if (!AnnotationUtils.isCandidateClass(type, annotationType)) {
            return List.of();
        }
        Stream<Method> declared = Stream.of(ReflectionUtils.getAllDeclaredMethods(type))
                .filter(ReflectionUtils.USER_DECLARED_METHODS::matches);
        // Default methods that the class inherits through its interfaces' own interfaces are not among those.
        Stream<Method> inherited = Stream.of(type.getMethods())
                .filter(method -> method.getDeclaringClass().isInterface() && !method.isBridge());
        return Stream.concat(declared, inherited)
                .filter(method -> annotationsOf(method).isPresent(annotationType))
                .toList();
    }

    /** Returns the advice for each annotated method, by its most specific declaration. */
    Map<Method, MethodInterceptor> scan(Class<?> beanClass, ConfigurableListableBeanFactory beans) {
        Map<Method, MethodInterceptor> advice = new HashMap<>();
        for (Method declared : annotatedMethods(beanClass, annotationType)) {
            Method method = AopUtils.getMostSpecificMethod(declared, beanClass);
            try {
                requireInterceptable(beanClass, method);
                advice.computeIfAbsent(
                        method, unused -> adviceFactory.apply(describe(beanClass, method, declared, beans)));
            } catch (IllegalArgumentException e) {
                throw AnnotatedMethod.cannotWork(annotationType, beanClass, method, e.getMessage(), e);
            }
        }
        return Map.copyOf(advice);
    }

    private static void requireInterceptable(Class<?> beanClass, Method method) {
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
        for (String callback : LIFECYCLE_CALLBACKS) {
            if (annotationsOf(method).isPresent(callback)) {
                throw new IllegalArgumentException(
                        "Spring calls a @" + ClassUtils.getShortName(callback)
                                + " method directly, past the proxy; use an @EventListener for the application's start or close");
            }
        }
    }

    private AnnotatedMethod<A> describe(
            Class<?> beanClass, Method method, Method declared, ConfigurableListableBeanFactory beans) {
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
