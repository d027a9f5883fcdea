package dev.baton.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The rules for names. */
public final class LockNames {

    /** Starts the names of the locks that single flight takes. */
    public static final String LOAD_PREFIX = "~flight:";

    private static final int MAX_BYTES = 1024;
    private static final int MAX_NAMES = 1000;

    private LockNames() {}

    public static String checked(@Nullable String name) {
        if (name == null || name.isBlank()) {
            throw new IllegalArgumentException("A lock name must not be " + (name == null ? "null" : "empty or blank"));
        }
        if (name.length() > MAX_BYTES) {
            throw tooLong(name);
        }
        for (int i = 0; i < name.length(); i++) {
            if (name.charAt(i) > 0x7f) {
                return checkedBeyondAscii(name);
            }
        }
        return name;
    }

    /** Gives every caller the same order, which is what rules out deadlock. */
    public static List<String> sortedDistinct(Collection<String> names) {
        TreeSet<String> sorted = new TreeSet<>();
        for (String name : names) {
            if (sorted.add(checked(name)) && sorted.size() > MAX_NAMES) {
                throw new IllegalArgumentException("lockAll takes at most " + MAX_NAMES + " names");
            }
        }
        if (sorted.isEmpty()) {
            throw new IllegalArgumentException("lockAll needs at least one name");
        }
        return List.copyOf(sorted);
    }

    /** A name serves one kind at a time: a lock (0 permits), or a semaphore of one size. */
    public static IllegalStateException kindConflict(String name, int permitsInUse, int permitsAsked) {
        return new IllegalStateException(
                "'" + name + "' is in use as " + kind(permitsInUse) + " but was asked for as " + kind(permitsAsked));
    }

    private static String kind(int permits) {
        return permits == 0 ? "a lock" : "a semaphore of " + permits + " permits";
    }

    private static String checkedBeyondAscii(String name) {
        byte[] encoded = name.getBytes(UTF_8);
        if (encoded.length > MAX_BYTES) {
            throw tooLong(name);
        }
        // UTF-8 writes half a surrogate pair as '?', which would merge different names.
        if (!new String(encoded, UTF_8).equals(name)) {
            throw new IllegalArgumentException("Lock name '" + name + "' contains half of a surrogate pair");
        }
        return name;
    }

    private static IllegalArgumentException tooLong(String name) {
        return new IllegalArgumentException("A lock name has at most " + MAX_BYTES + " bytes of UTF-8, but '"
                + name.substring(0, 40) + "...' is longer");
    }
}
