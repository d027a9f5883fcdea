package dev.baton.campus.common;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One page of a list. */
public record Listing<T>(List<T> items, @Nullable String nextCursor, boolean hasNext) {

    public static <T> Listing<T> of(List<T> items, @Nullable String nextCursor) {
        return new Listing<>(items, nextCursor, nextCursor != null);
    }

    public <R> Listing<R> map(Function<T, R> view) {
        return of(items.stream().map(view).toList(), nextCursor);
    }
}
