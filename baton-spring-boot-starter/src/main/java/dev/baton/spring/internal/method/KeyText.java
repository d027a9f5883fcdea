package dev.baton.spring.internal.method;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * The text of a key, which is the same in every process and must stay so across releases. One part stands as it is.
 * Several are joined by colons, with a backslash before each colon and backslash inside them.
 */
public final class KeyText {

    private static final int MAX_SCALE = 1024;
    private static final int MAX_DEPTH = 16;

    private KeyText() {}

    /** Returns the text of one key. A record counts as its components. */
    public static String of(@Nullable Object... values) {
        List<String> parts = new ArrayList<>(values.length);
        for (Object value : values) {
            addParts(value, parts, 0);
        }
        if (parts.size() == 1) {
            return parts.get(0);
        }
        StringJoiner joined = new StringJoiner(":");
        for (String part : parts) {
            joined.add(part.replace("\\", "\\\\").replace(":", "\\:"));
        }
        return joined.toString();
    }

    private static void addParts(@Nullable Object value, List<String> parts, int depth) {
        if (value == null) {
            throw new IllegalArgumentException(depth == 0 ? "it is null" : "a record's component is null");
        }
        if (!(value instanceof Record)) {
            String text = scalar(value);
            if (text.isBlank()) {
                throw new IllegalArgumentException("it is empty or blank");
            }
            parts.add(text);
            return;
        }
        RecordComponent[] components = value.getClass().getRecordComponents();
        if (components.length == 0 || depth == MAX_DEPTH) {
            throw new IllegalArgumentException(
                    "a record needs a component, and may nest no deeper than " + MAX_DEPTH + " levels");
        }
        for (RecordComponent component : components) {
            Method accessor = component.getAccessor();
            ReflectionUtils.makeAccessible(accessor);
            addParts(ReflectionUtils.invokeMethod(accessor, value), parts, depth + 1);
        }
    }

    private static String scalar(Object value) {
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        if (value instanceof BigDecimal decimal) {
            if (Math.abs((long) decimal.scale()) > MAX_SCALE) {
                throw new IllegalArgumentException("it has over " + MAX_SCALE + " digits");
            }
            return decimal.stripTrailingZeros().toPlainString();
        }
        if (value instanceof Double || value instanceof Float) {
            // Their toString differs between Java versions.
            throw new IllegalArgumentException("a floating-point number has no stable text form; use a BigDecimal");
        }
        if (value instanceof String
                || ClassUtils.isPrimitiveWrapper(value.getClass())
                || value instanceof UUID
                || value instanceof StringBuilder
                || value instanceof BigInteger
                || value instanceof TemporalAccessor
                || value instanceof TemporalAmount
                || value instanceof ZoneId
                || value instanceof URI) {
            return value.toString();
        }
        throw new IllegalArgumentException("a " + value.getClass().getTypeName()
                + " has no stable text form; name its identifier, as in #order.id");
    }
}
