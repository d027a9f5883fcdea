package dev.baton.internal.flight;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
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

    private static final AtomicLong TURNS_ENDED = new AtomicLong();
    private static final long STUCK_SECONDS = 10;

    /** A class of its own, so that small values never make the I/O thread load Caffeine. */
    private static final class InUse {
        static final Map<String, byte[]> BY_KEY = Caffeine.newBuilder()
                .weakValues()
                .executor(Runnable::run)
                .<String, byte[]>build()
                .asMap();
    }

    private LargeValues() {}

    /** Returns these bytes, or equal ones that another reader of the key still holds. */
    static byte[] shared(String key, byte[] stored) {
        return stored.length < LEAST_BYTES
                ? stored
                : InUse.BY_KEY.merge(key, stored, (earlier, later) -> Arrays.equals(earlier, later) ? earlier : later);
    }

    static <V extends @Nullable Object> V inTurn(byte[] stored, Supplier<V> decoding) {
        boolean hasTurn = stored.length >= LEAST_BYTES && awaitTurn();
        try {
            return decoding.get();
        } finally {
            if (hasTurn) {
                TURNS_ENDED.incrementAndGet();
                TURNS.release();
            }
        }
    }

    /** Gives up if no turn ends: decoding runs users' constructors, which might be waiting for this thread. */
    private static boolean awaitTurn() {
        try {
            long ended;
            do {
                ended = TURNS_ENDED.get();
                if (TURNS.tryAcquire(STUCK_SECONDS, TimeUnit.SECONDS)) {
                    return true;
                }
            } while (TURNS_ENDED.get() != ended);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return false;
    }
}
