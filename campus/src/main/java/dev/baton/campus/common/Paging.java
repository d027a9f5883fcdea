package dev.baton.campus.common;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;

/** Asks for one page of a list. The cursor is the previous page's {@code nextCursor}. */
public record Paging(
        @Nullable String cursor, @Min(1) @Max(100) @Nullable Integer size) {

    public int pageSize() {
        return size == null ? 10 : size;
    }

    public boolean isFirst() {
        return cursor == null || cursor.isBlank();
    }

    /**
     * Pages through rows from the newest. The query seeks to an id, so a page costs the same at any depth.
     *
     * <p>A query for one user's rows says {@code user >= :user and user <= :user} and orders by the user first, as its
     * index does. Given {@code =} or {@code between}, MariaDB may seek to the user alone and walk to the cursor.
     */
    public <T> Listing<T> newestFirst(BiFunction<Long, Limit, List<T>> rowsBefore, ToLongFunction<T> id) {
        long before = isFirst() ? Long.MAX_VALUE : numberAfter("");
        List<T> rows = rowsBefore.apply(before, Limit.of(pageSize() + 1));
        return rows.size() > pageSize()
                ? Listing.of(rows.subList(0, pageSize()), Long.toString(id.applyAsLong(rows.get(pageSize() - 1))))
                : Listing.of(rows, null);
    }

    /** Reads a cursor that is the given prefix and then a positive number. */
    public long numberAfter(String prefix) {
        String text = String.valueOf(cursor).strip();
        if (!text.startsWith(prefix) || !text.substring(prefix.length()).matches("[1-9]\\d{0,17}")) {
            throw unknownCursor();
        }
        return Long.parseLong(text.substring(prefix.length()));
    }

    public Refusal unknownCursor() {
        return Refusal.invalid("cursor: '" + cursor + "' is not a cursor of this list");
    }
}
