package dev.baton.spring.internal.method;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;

/** When a method's work ends, judged by what it returns. */
public enum ReturnStyle {
    /** When it returns. */
    VALUE,
    /** When its future completes, for which its {@code @Async} thread waits in any case. */
    ASYNC_FUTURE,
    /** When its {@code CompletableFuture} or {@code CompletionStage} completes. */
    FUTURE,
    MONO,
    FLUX;

    /** Results that Spring MVC completes later. */
    private static final List<String> DEFERRED_WEB_RESULTS = List.of(
            "org.springframework.web.context.request.async.DeferredResult",
            "org.springframework.web.context.request.async.WebAsyncTask",
            "org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter",
            "org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody");

    /** Classifies a method, and refuses one whose end cannot be observed. */
    public static ReturnStyle of(AnnotatedMethod<?> annotated) {
        if (KotlinDetector.isSuspendingFunction(annotated.method())) {
            throw new IllegalArgumentException("a suspending function cannot be guarded; return a Mono");
        }
        ResolvableType returned = ResolvableType.forMethodReturnType(annotated.method(), annotated.beanClass());
        Class<?> type = returned.toClass();
        boolean stage = type == CompletableFuture.class || type == CompletionStage.class;
        if (Future.class.isAssignableFrom(type) && annotated.has(Async.class)) {
            return ASYNC_FUTURE;
        } else if (stage) {
            return FUTURE;
        } else if (type.getName().equals("reactor.core.publisher.Mono")) {
            return MONO;
        } else if (type.getName().equals("reactor.core.publisher.Flux")) {
            return FLUX;
        }
        boolean response = isA(type, "org.springframework.http.HttpEntity");
        if (isDeferred(response ? returned.getGeneric().toClass() : type)) {
            throw new IllegalArgumentException("the work of a " + returned
                    + " goes on unguarded after the method returns; return a value, CompletableFuture, Mono or Flux");
        }
        return VALUE;
    }

    /** Tells whether an object of this type stands for work that may end later. */
    public static boolean isDeferred(Class<?> type) {
        return Future.class.isAssignableFrom(type)
                || CompletionStage.class.isAssignableFrom(type)
                || Callable.class.isAssignableFrom(type)
                || Flow.Publisher.class.isAssignableFrom(type)
                || ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null
                || DEFERRED_WEB_RESULTS.stream().anyMatch(name -> isA(type, name));
    }

    public boolean isReactive() {
        return this == MONO || this == FLUX;
    }

    /** Tells whether the method's caller must not be kept waiting. */
    public boolean isNonBlocking() {
        return this == FUTURE || isReactive();
    }

    private static boolean isA(Class<?> type, String supertype) {
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            if (ClassUtils.getQualifiedName(each).equals(supertype)) {
                return true;
            }
        }
        return false;
    }
}
