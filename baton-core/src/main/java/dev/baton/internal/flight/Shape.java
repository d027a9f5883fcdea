package dev.baton.internal.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import io.lettuce.core.codec.Base16;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/**
 * The fingerprint of a declared type: the names and types of its fields, all the way down. A lenient JSON reader
 * would fill an added field with a default or coerce a retyped one; a changed fingerprint makes that a miss. Class
 * names, the order of fields, boxing, {@code Optional} and the kind of collection do not count.
 */
final class Shape {

    private static final int MAX_CLASSES = 500;
    private static final int DIGITS = 16;

    private final TypeFactory types;
    private final StringBuilder text = new StringBuilder();
    private final Map<JavaType, Integer> seen = new HashMap<>();

    private Shape(TypeFactory types) {
        this.types = types;
    }

    static String of(JavaType type, TypeFactory types) {
        Shape shape = new Shape(types);
        shape.add(type);
        return Base16.digest(shape.text.toString().getBytes(UTF_8)).substring(0, DIGITS);
    }

    private void add(JavaType type) {
        Class<?> raw = type.getRawClass();
        if (raw == Class.class) {
            throw new IllegalArgumentException("it holds a Class, and no class name is ever read from Redis");
        } else if (type.isReferenceType()) {
            add(type.getContentType());
        } else if (type.isEnumType()) {
            text.append("enum");
        } else if (Fields.isPlatform(raw) && !type.isContainerType()) {
            text.append(MethodType.methodType(raw).wrap().returnType().getName());
        } else if (seen.containsKey(type) && !type.isContainerType()) {
            text.append('#').append(seen.get(type));
        } else if (type.isContainerType()) {
            addContainer(type);
        } else {
            addClass(type);
        }
    }

    private void addContainer(JavaType type) {
        text.append('[');
        if (type.isMapLikeType()) {
            add(type.getKeyType());
            text.append('=');
        }
        // A class such as Tree extends ArrayList<Tree> is its own element.
        if (!type.getContentType().hasRawClass(type.getRawClass()) || type.hasGenericTypes()) {
            add(type.getContentType());
        }
        text.append(']');
    }

    private void addClass(JavaType type) {
        seen.put(type, seen.size());
        if (seen.size() > MAX_CLASSES) {
            throw new IllegalArgumentException("it is made of over " + MAX_CLASSES + " classes");
        }
        text.append('{');
        for (Field field : Fields.of(type.getRawClass())) {
            text.append(field.getName()).append(':');
            JavaType owner = Objects.requireNonNullElse(type.findSuperType(field.getDeclaringClass()), type);
            add(types.resolveMemberType(field.getGenericType(), owner.getBindings()));
            text.append(',');
        }
        subtypesOf(type.getRawClass()).forEach(subtype -> {
            text.append('|');
            add(types.constructType(subtype));
        });
        text.append('}');
    }

    private static Stream<Class<?>> subtypesOf(Class<?> type) {
        JsonSubTypes listed = type.getDeclaredAnnotation(JsonSubTypes.class);
        Stream<Class<?>> subtypes = listed != null
                ? Arrays.stream(listed.value()).map(JsonSubTypes.Type::value)
                : type.isSealed() ? Arrays.stream(type.getPermittedSubclasses()) : Stream.empty();
        return subtypes.sorted(Comparator.comparing(Class::getSimpleName));
    }
}
