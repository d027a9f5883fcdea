package dev.baton.internal.flight;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Compares a value with what was read back from its JSON, field by field, since many classes have no {@code equals}
 * or one that looks at an id alone. A difference is told as a path and a reason, without the data.
 */
final class RoundTrip {

    private final IdentityHashMap<Object, Object> compared = new IdentityHashMap<>();

    private RoundTrip() {}

    /** Returns the first difference, such as {@code .items[].note came back changed}. */
    static @Nullable String difference(@Nullable Object original, @Nullable Object copy) {
        return new RoundTrip().compare(original, copy);
    }

    @SuppressWarnings("ReferenceEquality") // Identity is what ends a cycle.
    private @Nullable String compare(@Nullable Object wrapped, @Nullable Object wrappedCopy) {
        Object original = wrapped instanceof Optional<?> optional ? optional.orElse(null) : wrapped;
        Object copy = wrappedCopy instanceof Optional<?> optional ? optional.orElse(null) : wrappedCopy;
        if (original == copy) {
            return null;
        } else if (original == null || copy == null) {
            return changed(original, copy);
        } else if (original instanceof Collection<?> elements && copy instanceof Collection<?> copies) {
            // A plain HashSet has no order to keep.
            boolean unordered = copy.getClass() == HashSet.class;
            return unordered && copy.equals(original) ? null : compareElements(elements, copies);
        } else if (original instanceof Map<?, ?> entries && copy instanceof Map<?, ?> copies) {
            return compareEntries(entries, copies);
        } else if (original instanceof Object[] elements && copy instanceof Object[] copies) {
            return compareElements(Arrays.asList(elements), Arrays.asList(copies));
        } else if (Fields.isPlatform(original.getClass()) || original instanceof Enum<?>) {
            boolean same = Objects.deepEquals(copy, original)
                    || (original.getClass() == copy.getClass()
                            && original.toString().equals(copy.toString()));
            return same ? null : changed(original, copy);
        } else if (original.getClass() != copy.getClass()) {
            return changed(original, copy);
        }
        return compared.put(original, copy) == copy ? null : compareFields(original, copy);
    }

    private @Nullable String compareElements(Collection<?> elements, Collection<?> copies) {
        if (elements.size() != copies.size()) {
            return " came back with another size";
        }
        Iterator<?> copy = copies.iterator();
        for (Object element : elements) {
            String difference = compare(element, copy.next());
            if (difference != null) {
                return "[]" + difference;
            }
        }
        return null;
    }

    private @Nullable String compareEntries(Map<?, ?> entries, Map<?, ?> copies) {
        if (!copies.keySet().equals(new HashSet<>(entries.keySet()))) {
            return " came back with other keys";
        }
        // A sorted map's comparator is not stored.
        if (copies instanceof SortedMap && compareElements(entries.keySet(), copies.keySet()) != null) {
            return " came back in another order";
        }
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
            String difference = compare(entry.getValue(), copies.get(entry.getKey()));
            if (difference != null) {
                return "[]" + difference;
            }
        }
        return null;
    }

    private @Nullable String compareFields(Object original, Object copy) {
        for (Field field : Fields.of(original.getClass())) {
            String difference;
            try {
                difference = compare(field.get(original), field.get(copy));
            } catch (IllegalAccessException e) {
                difference = " cannot be read, since its module does not open it";
            }
            if (difference != null) {
                return "." + field.getName() + difference;
            }
        }
        return null;
    }

    private static String changed(@Nullable Object original, @Nullable Object copy) {
        String before = describe(original);
        String after = describe(copy);
        return before.equals(after) ? " came back changed" : " was " + before + " and came back as " + after;
    }

    private static String describe(@Nullable Object value) {
        return value == null ? "null" : "a " + value.getClass().getTypeName();
    }
}
