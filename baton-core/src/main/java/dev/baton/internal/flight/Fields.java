package dev.baton.internal.flight;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The state of an application's classes, which is what a stored value holds. */
final class Fields {

    private static final ClassValue<List<Field>> STATE = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> each = type; each != null && !isPlatform(each); each = each.getSuperclass()) {
                for (Field field : each.getDeclaredFields()) {
                    if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0 && !field.isSynthetic()) {
                        field.trySetAccessible();
                        fields.add(field);
                    }
                }
            }
            fields.sort(Comparator.comparing(Field::getName));
            return List.copyOf(fields);
        }
    };

    private Fields() {}

    /** Returns the fields that are neither static nor transient, by name. */
    static List<Field> of(Class<?> type) {
        return STATE.get(type);
    }

    /** Tells whether the class is the JDK's, and so is not looked into. */
    static boolean isPlatform(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
    }
}
