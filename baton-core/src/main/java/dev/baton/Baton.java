package dev.baton;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A connection to Redis that hands out locks and shared values. It is thread-safe and holds a constant number of threads and
 * connections, so create one per application.
 *
 * <p>Names are exact: case, spaces and Unicode forms all count. A name is not blank and has at most 1,024 bytes of
 * UTF-8, and does not start with {@code ~flight:}; any other is an {@link IllegalArgumentException}. Naming a lock costs no round trip and keeps no state.
 */
public interface Baton extends AutoCloseable {

    /**
     * Connects with default settings.
     *
     * @param uri such as {@code redis://127.0.0.1:6379} or {@code rediss://user:password@host/2}
     * @throws IllegalArgumentException if the URI is malformed
     * @throws LockUnavailableException if Redis cannot be reached or refuses the credentials
     */
    static Baton connect(String uri) {
        return builder().uri(uri).build();
    }

    /** Starts a connection with other settings. */
    static BatonBuilder builder() {
        return new BatonBuilder();
    }

    /**
     * Returns the exclusive lock of this name, which is also the writer for {@link #readLock}. Processes take turns in
     * arrival order; within a short turn, callers in one process pass the lock on without asking Redis.
     */
    NamedLock lock(String name);

    /** Returns the same lock as {@link #lock}, granted in arrival order across all processes. */
    NamedLock fairLock(String name);

    /** Returns the shared side of {@link #lock}. Readers overlap, but do not overtake a waiting writer. */
    NamedLock readLock(String name);

    /**
     * Returns the exclusive locks of 1 to 1,000 names as one: all are taken or none. Callers cannot deadlock, in
     * whatever order they list the names.
     */
    NamedLock lockAll(Collection<String> names);

    /**
     * Returns a lock that up to {@code permits} callers hold at once, granted in arrival order. While the name is in
     * use, acquiring it with another permit count, or as a plain lock, is an {@link IllegalStateException}.
     */
    NamedLock semaphore(String name, int permits);

    /**
     * Starts to describe values that are each computed once across all processes. Their names are apart from those of
     * locks.
     *
     * @throws IllegalStateException if the native engine has been replaced, and not just wrapped
     */
    default <V extends @Nullable Object> SharedValuesBuilder<V> singleFlight(String name, Class<V> type) {
        return singleFlight(name, ValueType.<V>of(type));
    }

    /** Like {@link #singleFlight(String, Class)}, for a generic type. */
    <V extends @Nullable Object> SharedValuesBuilder<V> singleFlight(String name, ValueType<V> type);

    /**
     * Returns the view of who holds and awaits which lock, in all processes.
     *
     * @throws UnsupportedOperationException if the native engine has been replaced, and not just wrapped
     */
    LockInspector inspector();

    /**
     * Fails every waiter with {@link LockUnavailableException}, keeps renewing open leases until they are closed or
     * the {@linkplain BatonBuilder#shutdownTimeout shutdown timeout} passes, and disconnects. A lease still open then
     * is reported lost and left to expire: it is never released under a running body.
     */
    @Override
    void close();
}
