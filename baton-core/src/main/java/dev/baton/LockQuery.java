package dev.baton;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Which locks a {@link LockInspector} lists: {@code LockQuery.all().nameContains("order:")}. Texts have at most 1,024
 * characters, are stripped of surrounding spaces, and match as they stand, except for the case of the letters A to Z.
 * A bad value is an {@link IllegalArgumentException}.
 *
 * @param name part of the lock's name
 * @param holder part of a holder's {@code application@host:pid method}
 * @param minAge how long that holder has had the lock, at least
 * @param size the most locks on a page, 1 to 500. Names that Redis keeps in one hash bucket are never split, so a page
 *     of a very small size may exceed it
 * @param cursor from the previous page; null for the first
 */
public record LockQuery(
        String name,
        String holder,
        Duration minAge,
        int size,
        @Nullable String cursor) {

    private static final int LARGEST_PAGE = 500;
    private static final int LONGEST_TEXT = 1024;

    public LockQuery {
        name = name.strip();
        holder = holder.strip();
        if (name.length() > LONGEST_TEXT || holder.length() > LONGEST_TEXT) {
            throw new IllegalArgumentException("name and holder have at most " + LONGEST_TEXT + " characters");
        }
        if (minAge.isNegative()) {
            throw new IllegalArgumentException("minAge must not be negative but is " + minAge);
        }
        if (size < 1 || size > LARGEST_PAGE) {
            throw new IllegalArgumentException("size must be 1 to " + LARGEST_PAGE + " but is " + size);
        }
    }

    /** Asks for every lock, 100 to a page. */
    public static LockQuery all() {
        return new LockQuery("", "", Duration.ZERO, 100, null);
    }

    public LockQuery nameContains(String name) {
        return new LockQuery(name, holder, minAge, size, cursor);
    }

    public LockQuery holderContains(String holder) {
        return new LockQuery(name, holder, minAge, size, cursor);
    }

    public LockQuery heldAtLeast(Duration minAge) {
        return new LockQuery(name, holder, minAge, size, cursor);
    }

    public LockQuery pageSize(int size) {
        return new LockQuery(name, holder, minAge, size, cursor);
    }

    public LockQuery after(@Nullable String cursor) {
        return new LockQuery(name, holder, minAge, size, cursor);
    }
}
