package dev.baton.internal.flight;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds what a crowd that reads large values takes from the JVM. Hundreds of threads that decoded at once would fill
 * the heap and starve the I/O thread, which also renews locks. So they take turns, and wait with one copy of the bytes.
 */
final class LargeValues {

    private static final int LEAST_BYTES = 64 << 10;
    private static final Semaphore TURNS =
            new Semaphore(2 * Runtime.getRuntime().availableProcessors(), true);

    /** Decoding runs users' constructors, so those who have the turns might be waiting for this thread. */
    private static final long LONGEST_WAIT_SECONDS = 10;

    private static final Map<String, byte[]> IN_USE = Caffeine.newBuilder()
            .weakValues()
            .executor(Runnable::run)
            .<String, byte[]>build()
            .asMap();

    private LargeValues() {}

    /** Returns these bytes, or equal ones that another reader of the key still holds. */
    static byte[] shared(String key, byte[] stored) {
        return stored.length < LEAST_BYTES
                ? stored
                : IN_USE.merge(key, stored, (earlier, later) -> Arrays.equals(earlier, later) ? earlier : later);
    }

    static <V extends @Nullable Object> V inTurn(byte[] stored, Supplier<V> decoding) {
        boolean hasTurn = stored.length >= LEAST_BYTES && awaitTurn();
        try {
            return decoding.get();
        } finally {
            if (hasTurn) {
                TURNS.release();
            }
        }
    }

    private static boolean awaitTurn() {
        try {
            return TURNS.tryAcquire(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
