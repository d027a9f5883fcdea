package dev.baton.internal.inspect;

import static dev.baton.internal.inspect.Replies.text;
import static dev.baton.internal.inspect.Replies.words;

import dev.baton.LockInspector.Page;
import dev.baton.LockQuery;
import dev.baton.LockState;
import dev.baton.internal.redis.Keyspace;
import dev.baton.internal.redis.RedisLink;
import dev.baton.internal.redis.Request;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills one page, by {@code SCAN} on one primary after another. A cursor is {@code <lane>-<SCAN cursor>}, where the
 * lane is the first that its primary serves.
 *
 * <p>A step cannot be resumed halfway. So one that finds more than the page has room for is dropped and taken again
 * with a shorter stride, and one that finds little lengthens the stride.
 */
final class LockSearch {

    private static final long BUDGET_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int LONGEST_STRIDE = 1000;
    private static final String START = "0";

    /** Redis's part is an unsigned 64-bit number. */
    private static final Pattern CURSOR = Pattern.compile("(1[0-5]|\\d)-(\\d{1,20})");

    private final LockReader reader;
    private final RedisLink link;
    private final LockQuery query;
    private final String glob;
    private final SortedMap<String, LockState> found = new TreeMap<>();
    private final long deadline = System.nanoTime() + BUDGET_NANOS;
    private int lane;
    private String position = START;

    LockSearch(LockReader reader, LockQuery query) {
        this.reader = reader;
        this.link = reader.replies().link();
        this.query = query;
        this.glob = link.keyspace().name(0, "").replaceFirst("\\{\\d+}", "{*}") + Keyspace.LOCK + "*"
                + literalGlob(query.name()) + "*";
    }

    Page run() {
        if (query.cursor() != null) {
            resume(query.cursor());
        } else if (!query.name().isEmpty()) {
            // However large Redis is, a name that is typed in full is on the first page.
            add(List.of(query.name()));
        }
        int stride = Math.max(1, query.size() * 9 / 10);
        boolean advanced = false;
        while (lane < Keyspace.LANES && found.size() < query.size() && (!advanced || hasTime())) {
            List<Object> step = reader.replies()
                    .to(Request.command(lane, CommandType.SCAN, words(position, "MATCH", glob, "COUNT", stride)));
            List<String> names = lockNames((List<?>) step.get(1));
            int room = query.size() - found.size();
            if (names.size() > room && advanced && room <= query.size() / 2) {
                break;
            } else if (names.size() > room && stride > 1) {
                stride /= 2;
            } else {
                add(names);
                advance(text(step.get(0)));
                advanced = true;
                stride = names.size() < room / 4 + 1 ? Math.min(LONGEST_STRIDE, stride * 2) : stride;
            }
        }
        return new Page(List.copyOf(found.values()), lane < Keyspace.LANES ? lane + "-" + position : null);
    }

    private boolean hasTime() {
        return System.nanoTime() - deadline < 0;
    }

    private void resume(String cursor) {
        Matcher parts = CURSOR.matcher(cursor);
        if (!parts.matches()) {
            throw new IllegalArgumentException("cursor must be one that an earlier page gave");
        }
        lane = Integer.parseInt(parts.group(1));
        position = parts.group(2);
    }

    private void advance(String next) {
        position = next;
        if (next.equals(START)) {
            int finished = lane;
            lane = link.firstLaneOfEachPrimary().stream()
                    .filter(first -> first > finished)
                    .findFirst()
                    .orElse(Keyspace.LANES);
        }
    }

    /** The glob also matches other keys whose own text looks like the middle of a lock's key. */
    private List<String> lockNames(List<?> keys) {
        List<String> names = new ArrayList<>();
        for (Object key : keys) {
            String text = text(key);
            String name = text.substring(text.indexOf("}:") + 2 + Keyspace.LOCK.length());
            if (Arrays.equals((byte[]) key, link.keyspace().key(Keyspace.LOCK, name)) && !name.equals(query.name())) {
                names.add(name);
            }
        }
        return names;
    }

    private void add(List<String> names) {
        reader.read(names).stream().filter(this::isWanted).forEach(lock -> found.put(lock.name(), lock));
    }

    private boolean isWanted(LockState lock) {
        if (query.holder().isEmpty() && query.minAge().isZero()) {
            return true;
        }
        String wanted = query.holder().toLowerCase(Locale.ROOT);
        return lock.holders().stream()
                .anyMatch(holder -> holder.age().compareTo(query.minAge()) >= 0
                        && holder.origin().toString().toLowerCase(Locale.ROOT).contains(wanted));
    }

    /** Redis matches bytes, so only ASCII letters can stand for both of their cases. */
    private static String literalGlob(String text) {
        StringBuilder glob = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char each = text.charAt(i);
            if (each < 0x80 && Character.isLetter(each)) {
                glob.append('[').append(Character.toLowerCase(each)).append(Character.toUpperCase(each));
                glob.append(']');
            } else {
                glob.append("*?[]\\".indexOf(each) < 0 ? "" : "\\").append(each);
            }
        }
        return glob.toString();
    }
}
