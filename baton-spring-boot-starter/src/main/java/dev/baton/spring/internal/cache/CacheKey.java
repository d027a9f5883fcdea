package dev.baton.spring.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.RecordComponent;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/**
 * The text of a cache key. Existing {@code @Cacheable} methods have keys that Baton's own annotations refuse, such as
 * null arguments, lists and a {@code Pageable}, so this takes whatever has a text form. Keys made of several values
 * are written so that no two are alike, which their {@code toString} does not ensure.
 */
final class CacheKey {

    private static final int MAX_LENGTH = 200;
    private static final int MAX_DEPTH = 16;

    private CacheKey() {}

    static String of(Object key) {
        String text = text(key, 0);
        return text.length() <= MAX_LENGTH ? text : "\\#" + sha256(text);
    }

    private static String text(@Nullable Object value, int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("A cache key may nest no deeper than " + MAX_DEPTH + " levels");
        } else if (value == null) {
            return "\\0";
        } else if (value instanceof SimpleKey) {
            return text(new DirectFieldAccessor(value).getPropertyValue("params"), depth);
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value instanceof Map<?, ?> map) {
            return text(map.entrySet(), depth);
        } else if (value instanceof Map.Entry<?, ?> entry) {
            return list(Stream.of(entry.getKey(), entry.getValue()), false, depth);
        } else if (value instanceof Collection<?> elements) {
            return list(elements.stream(), value instanceof Set, depth);
        } else if (ObjectUtils.isArray(value)) {
            return list(Arrays.stream(ObjectUtils.toObjectArray(value)), false, depth);
        } else if (value instanceof Record) {
            DirectFieldAccessor fields = new DirectFieldAccessor(value);
            Stream<?> components = Stream.of(value.getClass().getRecordComponents())
                    .map(RecordComponent::getName)
                    .map(fields::getPropertyValue);
            return value.getClass().getSimpleName() + list(components, false, depth);
        }
        return escaped(scalar(value));
    }

    private static String list(Stream<?> elements, boolean unordered, int depth) {
        Stream<String> texts = elements.map(element -> text(element, depth + 1) + ",");
        return (unordered ? texts.sorted() : texts).collect(Collectors.joining("", "[", "]"));
    }

    private static String scalar(Object value) {
        if (!(value instanceof String || value instanceof Number)
                && ClassUtils.getMethod(value.getClass(), "toString").getDeclaringClass() == Object.class) {
            throw new IllegalArgumentException("A " + value.getClass().getTypeName()
                    + " has no text form to be a cache key; name its identifier, as in key = \"#order.id\"");
        }
        return value.toString();
    }

    private static String escaped(String text) {
        return text.replace("\\", "\\\\")
                .replace(",", "\\,")
                .replace("[", "\\[")
                .replace("]", "\\]");
    }

    private static String sha256(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
