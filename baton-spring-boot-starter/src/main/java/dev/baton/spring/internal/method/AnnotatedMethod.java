package dev.baton.spring.internal.method;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/**
 * A bean's method with one of Baton's annotations, as seen at start-up. Whatever reads it refuses a mistake with an
 * {@link IllegalArgumentException}, to which {@link MethodAdvisingPostProcessor} adds the method's name.
 *
 * @param method the method that runs
 * @param declaration the method that carries the annotation: the same one, or one that it overrides
 */
public record AnnotatedMethod<A extends Annotation>(
        A annotation, Class<?> beanClass, Method method, Method declaration, ConfigurableListableBeanFactory beans) {

    private static final Duration LONGEST = Duration.ofDays(365);

    /** Returns a short name for operators, such as {@code MentoringService.cancel}. */
    public String label() {
        return ClassUtils.getShortName(beanClass) + "." + method.getName();
    }

    /** Tells whether the method or its class also has this annotation. */
    public boolean has(Class<? extends Annotation> other) {
        return AnnotatedElementUtils.findMergedAnnotation(method, other) != null
                || AnnotatedElementUtils.findMergedAnnotation(beanClass, other) != null;
    }

    public <T> T bean(Class<T> type) {
        return beans.getBean(type);
    }

    /** Returns an attribute with its placeholders resolved. */
    public String text(String value) {
        return bean(Environment.class).resolveRequiredPlaceholders(value);
    }

    /** Returns a {@code name} attribute, which is easily mistaken for an expression. */
    public String name(String value) {
        String name = text(value);
        if (name.startsWith("#") || name.contains("#{")) {
            throw new IllegalArgumentException("its name is plain text; put the expression " + name + " in key");
        }
        return name;
    }

    /** Returns an attribute as a duration, unless it is blank. */
    public Optional<Duration> duration(String attribute, String value) {
        String text = StringUtils.trimAllWhitespace(text(value));
        if (text.isEmpty()) {
            return Optional.empty();
        }
        String expected =
                attribute + " must be 0 to 365 days with a unit, such as 500ms, 5s or PT2M, but is '" + text + "'";
        Duration duration;
        try {
            duration = DurationStyle.detectAndParse(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(expected, e);
        }
        boolean lacksUnit = !duration.isZero() && Character.isDigit(text.charAt(text.length() - 1));
        if (lacksUnit || duration.isNegative() || duration.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(expected);
        }
        return Optional.of(duration);
    }

    /** Returns the error for a mistake that shows only once other beans exist. */
    public IllegalStateException cannotWork(@Nullable String reason, @Nullable Throwable cause) {
        return cannotWork(annotation.annotationType(), beanClass, method, reason, cause);
    }

    static IllegalStateException cannotWork(
            Class<?> annotation,
            Class<?> beanClass,
            Method method,
            @Nullable String reason,
            @Nullable Throwable cause) {
        return new IllegalStateException(
                "@" + annotation.getSimpleName() + " on " + ClassUtils.getQualifiedMethodName(method, beanClass)
                        + " cannot work: " + reason,
                cause);
    }
}
