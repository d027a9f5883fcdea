package dev.baton.internal.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.internal.LockNames;
import dev.baton.internal.redis.Keyspace;
import org.jspecify.annotations.Nullable;

/**
 * One key of one name, and where it lives in Redis. Its id is {@code <name>:<key>}, with a backslash before each colon
 * and backslash in the name. All its keys are in the lane of its lock. This is part of the stored format.
 */
record Slot(String id, String lockName, int lane) {

    static final String LOCK_PREFIX = LockNames.LOAD_PREFIX;

    // One letter apart, so that one pattern finds both kinds of value.
    static final String VALUE = "flight:v:";
    static final String STALE = "flight:s:";
    static final String MARKER = "flight:m:";
    static final String VALUE_OR_STALE = "flight:[vs]:";

    private static final int MAX_BYTES = 1000;

    /** Returns the start of every id of this name. */
    static String prefixOf(@Nullable String name) {
        if (name == null || name.isBlank()) {
            throw new IllegalArgumentException("A single-flight name must not be null, empty or blank");
        }
        return of(name.replace("\\", "\\\\").replace(":", "\\:") + ":", "").id;
    }

    static Slot of(String prefix, @Nullable String key) {
        if (key == null) {
            throw new IllegalArgumentException("A key of '" + prefix + "' must not be null");
        }
        String id = prefix + key;
        if (id.length() > MAX_BYTES || (id.length() > MAX_BYTES / 3 && id.getBytes(UTF_8).length > MAX_BYTES)) {
            throw new IllegalArgumentException("A single-flight name and key have at most " + MAX_BYTES
                    + " bytes of UTF-8 together, but '" + id.substring(0, 40) + "...' is longer");
        }
        String lockName = LockNames.checked(LOCK_PREFIX + id);
        return new Slot(id, lockName, Keyspace.laneOf(lockName));
    }

    byte[] key(Keyspace keyspace, String kind) {
        return keyspace.name(lane, kind + id).getBytes(UTF_8);
    }
}
