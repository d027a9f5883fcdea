package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.baton.Lease;
import dev.baton.spring.DistributedLock.Kind;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.stereotype.Component;

class KeyTest {

    @AutoClose
    static final ConfigurableApplicationContext APP = Apps.start(Keys.class, Tenant.class);

    final Keys keys = APP.getBean(Keys.class);

    record OrderId(long value) {}

    record Seat(String row, OrderId order) {}

    enum Colour {
        RED {
            @Override
            public String toString() {
                return "changes with the locale";
            }
        }
    }

    @Component("tenant")
    static class Tenant {
        public String id() {
            return "north";
        }
    }

    static class Keys {
        @DistributedLock(name = "k", key = "#key")
        String one(Object key, Runnable body) {
            body.run();
            return Lease.current().name();
        }

        @DistributedLock(
                name = "k",
                key = {"#first", "#p1"})
        String two(Object first, Object second) {
            return Lease.current().name();
        }

        @DistributedLock(
                name = "k",
                key = {"@tenant.id()", "#seats.![order.value]"})
        String projected(List<Seat> seats) {
            return Lease.current().name();
        }

        @DistributedLock(name = "k", key = "#seat.row")
        void property(Seat seat) {}

        @DistributedLock(name = "k", key = "#keys", kind = Kind.READ)
        void readAll(List<String> keys) {}
    }

    static Stream<Arguments> stableKeys() {
        return Stream.of(
                arguments(42L, "k:42"),
                arguments(" Émile:\\한 ", "k: Émile:\\한 "),
                arguments(new BigDecimal("10.00"), "k:10"),
                arguments(Colour.RED, "k:RED"),
                arguments(YearMonth.of(2027, 1), "k:2027-01"),
                arguments(new UUID(0, 1), "k:00000000-0000-0000-0000-000000000001"),
                arguments(new OrderId(7), "k:7"),
                arguments(new Seat("a:b", new OrderId(7)), "k:a\\:b:7"),
                arguments(List.of(2, 1, 2), "k:1, k:2"),
                arguments(new long[] {2, 1}, "k:1, k:2"));
    }

    @ParameterizedTest
    @MethodSource
    void stableKeys(Object key, String lockName) {
        assertThat(keys.one(key, () -> {})).isEqualTo(lockName);
    }

    static Stream<Arguments> anUnusableKeyIsRefusedAndTheBodyDoesNotRun() {
        return Stream.of(
                arguments(null, "is null"),
                arguments("", "empty"),
                arguments(" \t", "blank"),
                arguments(new Object(), "java.lang.Object has no stable text form"),
                arguments(Optional.of(1), "no stable text form"),
                arguments(new byte[] {1}, "byte[] has no stable text form"),
                arguments(0.1, "floating-point"),
                arguments(new BigDecimal("1e999999999"), "digits"),
                arguments(new Seat(null, new OrderId(1)), "component is null"),
                arguments(List.of(), "no elements"),
                arguments(Arrays.asList(1, null), "is null"),
                arguments(IntStream.range(0, 1001).toArray(), "over 1000 elements"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource
    void anUnusableKeyIsRefusedAndTheBodyDoesNotRun(Object key, String cause) {
        AtomicBoolean ran = new AtomicBoolean();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> keys.one(key, () -> ran.set(true)))
                .withMessageContainingAll("Keys.one", "#key", cause);
        assertThat(ran).isFalse();
    }

    @Test
    void aPathThroughNullNamesTheMethod() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> keys.property(null))
                .withMessageContainingAll("Keys.property", "#seat.row", "null");
    }

    @Test
    void keysOfSeveralPartsNeverCollide() {
        List<String> parts = List.of("a", ":", "\\", "a:", ":a", "a\\", "\\a", "\\:", ":\\", "::", "\\\\", "a:a");
        List<String> names = parts.stream()
                .flatMap(first -> parts.stream().map(second -> keys.two(first, second)))
                .toList();
        assertThat(names).doesNotHaveDuplicates().contains("k:a:a");
    }

    @Test
    void aCollectionLocksEveryElement() {
        keys.one(Set.of("x", "y"), () -> assertThat(List.of("k:x", "k:y")).allMatch(Apps::isLocked));
        assertThat(List.of("k:x", "k:y")).noneMatch(Apps::isLocked);
    }

    @Test
    void aCollectionCombinesWithOtherParts() {
        assertThat(keys.projected(List.of(new Seat("a", new OrderId(1)), new Seat("a", new OrderId(2)))))
                .isEqualTo("k:north:1, k:north:2");
    }

    @Test
    void onlyAnExclusiveLockCoversSeveralElements() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> keys.readAll(List.of("a", "b")))
                .withMessageContaining("only an EXCLUSIVE lock");
    }
}
