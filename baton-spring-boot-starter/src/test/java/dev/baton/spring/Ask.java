package dev.baton.spring;

import dev.baton.Baton;
import dev.baton.NamedLock;
import dev.baton.spring.DistributedLock.Kind;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** What a contract scenario asks for, spelt both as a call and as an annotation. */
enum Ask {
    LOCK,
    LOCK_AT_ONCE,
    LOCK_BRIEFLY,
    FAIR,
    READ,
    READ_AT_ONCE,
    ONE_OF_TWO,
    ONE_OF_TWO_AT_ONCE,
    ONE_OF_THREE;

    static final String PREFIX = "contract";

    static String nameOf(String key) {
        return PREFIX + ":" + key;
    }

    NamedLock lock(Baton baton, List<String> keys) {
        String name = nameOf(keys.get(0));
        return switch (this) {
            case LOCK, LOCK_AT_ONCE, LOCK_BRIEFLY ->
                keys.size() == 1
                        ? baton.lock(name)
                        : baton.lockAll(keys.stream().map(Ask::nameOf).toList());
            case FAIR -> baton.fairLock(name);
            case READ, READ_AT_ONCE -> baton.readLock(name);
            case ONE_OF_TWO, ONE_OF_TWO_AT_ONCE -> baton.semaphore(name, 2);
            case ONE_OF_THREE -> baton.semaphore(name, 3);
        };
    }

    Duration maxWait() {
        return switch (this) {
            case LOCK_AT_ONCE, READ_AT_ONCE, ONE_OF_TWO_AT_ONCE -> Duration.ZERO;
            case LOCK_BRIEFLY -> Duration.ofMillis(400);
            default -> Duration.ofSeconds(20);
        };
    }

    <T> T annotated(Methods methods, List<String> keys, Supplier<T> body) {
        String key = keys.get(0);
        return switch (this) {
            case LOCK -> methods.lock(keys, body);
            case LOCK_AT_ONCE -> methods.lockAtOnce(keys, body);
            case LOCK_BRIEFLY -> methods.lockBriefly(keys, body);
            case FAIR -> methods.fair(key, body);
            case READ -> methods.read(key, body);
            case READ_AT_ONCE -> methods.readAtOnce(key, body);
            case ONE_OF_TWO -> methods.oneOfTwo(key, body);
            case ONE_OF_TWO_AT_ONCE -> methods.oneOfTwoAtOnce(key, body);
            case ONE_OF_THREE -> methods.oneOfThree(key, body);
        };
    }

    static class Methods {
        @DistributedLock(name = PREFIX, key = "#keys", maxWait = "20s")
        <T> T lock(List<String> keys, Supplier<T> body) {
            return body.get();
        }

        @DistributedLock(name = PREFIX, key = "#keys", maxWait = "0s")
        <T> T lockAtOnce(List<String> keys, Supplier<T> body) {
            return body.get();
        }

        @DistributedLock(name = PREFIX, key = "#keys", maxWait = "400ms")
        <T> T lockBriefly(List<String> keys, Supplier<T> body) {
            return body.get();
        }

        @DistributedLock(name = PREFIX, key = "#key", maxWait = "20s", kind = Kind.FAIR)
        <T> T fair(String key, Supplier<T> body) {
            return body.get();
        }

        @DistributedLock(name = PREFIX, key = "#key", maxWait = "20s", kind = Kind.READ)
        <T> T read(String key, Supplier<T> body) {
            return body.get();
        }

        @DistributedLock(name = PREFIX, key = "#key", maxWait = "0s", kind = Kind.READ)
        <T> T readAtOnce(String key, Supplier<T> body) {
            return body.get();
        }

        @DistributedLock(name = PREFIX, key = "#key", maxWait = "20s", kind = Kind.SEMAPHORE, permits = "2")
        <T> T oneOfTwo(String key, Supplier<T> body) {
            return body.get();
        }

        @DistributedLock(name = PREFIX, key = "#key", maxWait = "0s", kind = Kind.SEMAPHORE, permits = "2")
        <T> T oneOfTwoAtOnce(String key, Supplier<T> body) {
            return body.get();
        }

        @DistributedLock(name = PREFIX, key = "#key", maxWait = "20s", kind = Kind.SEMAPHORE, permits = "3")
        <T> T oneOfThree(String key, Supplier<T> body) {
            return body.get();
        }
    }
}
