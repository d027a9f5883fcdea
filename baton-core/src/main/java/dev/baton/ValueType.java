package dev.baton;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** A declared type with its type arguments, written as <code>new ValueType&lt;List&lt;Report&gt;&gt;() {}</code>. */
@SuppressWarnings("UnusedTypeParameter") // It is read by reflection.
public class ValueType<V extends @Nullable Object> {

    private final Type type;

    protected ValueType() {
        if (!(getClass().getGenericSuperclass() instanceof ParameterizedType declared)) {
            throw new IllegalArgumentException(
                    "A ValueType needs its argument, as in new ValueType<List<Report>>() {}");
        }
        this.type = declared.getActualTypeArguments()[0];
    }

    private ValueType(Type type) {
        this.type = type;
    }

    /** Wraps a type that was found by reflection. The caller vouches that it is {@code V}. */
    public static <V extends @Nullable Object> ValueType<V> of(Type type) {
        return new ValueType<>(type);
    }

    public final Type type() {
        return type;
    }
}
