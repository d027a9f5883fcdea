package dev.baton.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Names keys and channels: {@code <prefix>:{<lane's tag>}:<rest>}. The hash, the lane count and the tags are part of
 * the stored format: processes that disagreed on them would not exclude each other.
 */
public final class Keyspace {

    /** Chosen so that their cluster slots lie evenly apart. */
    private static final int[] TAGS = {18, 455, 333, 223, 553, 443, 95, 663, 265, 375, 908, 155, 985, 895, 405, 515};

    public static final int LANES = 16;

    /** The kind of key that holds a lock. */
    public static final String LOCK = "lock:";

    private final String[] lanePrefixes = new String[LANES];

    public Keyspace(String prefix) {
        for (int lane = 0; lane < LANES; lane++) {
            lanePrefixes[lane] = prefix + ":{" + TAGS[lane] + "}:";
        }
    }

    /** Takes the top four bits of a Fibonacci hash of {@link String#hashCode}, whose value the language fixes. */
    public static int laneOf(String name) {
        return (name.hashCode() * 0x9E3779B9) >>> 28;
    }

    public String name(int lane, String rest) {
        return lanePrefixes[lane] + rest;
    }

    /** Returns the key of one name; {@code kind} ends with a colon. */
    public byte[] key(String kind, String name) {
        return (lanePrefixes[laneOf(name)] + kind + name).getBytes(UTF_8);
    }
}
