package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.baton.test.RedisServer;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What survives as a stored value, and what happens to the rest. */
@SuppressWarnings({"UnusedVariable", "ArrayRecordComponent"}) // The types here are read by reflection.
class FlightValueTest {

    @AutoClose
    static final RedisServer REDIS = RedisServer.start();

    @AutoClose
    static final Baton BATON = Baton.builder()
            .uri(REDIS.uri())
            .commandTimeout(LockFixture.PATIENCE)
            .build();

    final String name = UUID.randomUUID().toString();

    enum Level {
        LOW,
        HIGH {
            @Override
            public String toString() {
                return "LOW";
            }
        }
    }

    record Item(long id, String title) {
        public String getShout() {
            return title + "!";
        }
    }

    record Page<T>(List<T> items, Optional<T> first, Map<LocalDate, Set<Level>> levels, byte[] raw, Item[] more) {}

    record Times(Instant instant, ZonedDateTime zoned, OffsetDateTime offset, YearMonth month, Duration length) {}

    record Tree(int value, List<Tree> children) {}

    static class Base<T> {
        T id;
    }

    static class Bean extends Base<Long> {
        private final List<String> tags = new ArrayList<>();
        private String title = "default";
        transient Object helper = new Object();

        public void setTitle(String title) {
            this.title = title + " (set)";
        }

        public int getTagCount() {
            return tags.size();
        }
    }

    static class Wider extends Bean {
        int count;
    }

    static final class Immutable {
        private final String title;

        public Immutable(String title) {
            this.title = title;
        }
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes(@JsonSubTypes.Type(Circle.class))
    interface Figure {}

    record Circle(double radius) implements Figure {}

    static Stream<Arguments> survivors() {
        Item item = new Item(Long.MAX_VALUE, "순위 \"😀\"\n\0");
        Bean bean = new Bean();
        bean.id = 7L;
        bean.tags.add("tag");
        bean.title = null;
        return Stream.of(
                Arguments.of(Item.class, item),
                Arguments.of(Item.class, null),
                Arguments.of(long.class, 5L),
                Arguments.of(Double.class, Double.NEGATIVE_INFINITY),
                Arguments.of(BigDecimal.class, new BigDecimal("1900.10")),
                Arguments.of(new ValueType<Optional<Item>>() {}.type(), Optional.of(item)),
                Arguments.of(new ValueType<Optional<Item>>() {}.type(), Optional.empty()),
                Arguments.of(new ValueType<Set<Integer>>() {}.type(), new LinkedHashSet<>(List.of(3, 1, 2))),
                Arguments.of(new ValueType<Map<String, Object>>() {}.type(), Map.of("a", List.of(1, "b"))),
                Arguments.of(
                        new ValueType<Page<Item>>() {}.type(),
                        new Page<>(
                                List.of(item),
                                Optional.of(item),
                                Map.of(LocalDate.of(2027, 1, 2), Set.of(Level.HIGH, Level.LOW)),
                                new byte[] {0, -1},
                                new Item[] {item, null})),
                Arguments.of(
                        Times.class,
                        new Times(
                                Instant.parse("2027-01-02T03:04:05.123456789Z"),
                                ZonedDateTime.parse("2027-01-02T09:00+09:00[Asia/Seoul]"),
                                OffsetDateTime.parse("2027-01-02T09:00-03:30"),
                                YearMonth.of(2027, 5),
                                Duration.ofNanos(1))),
                Arguments.of(Tree.class, new Tree(1, List.of(new Tree(2, List.of())))),
                Arguments.of(Bean.class, bean),
                Arguments.of(Immutable.class, new Immutable("fixed")),
                Arguments.of(Figure.class, new Circle(0.1)));
    }

    @ParameterizedTest
    @MethodSource("survivors")
    void aValueComesBackAsItWent(Type type, Object value) {
        values(type).get("", () -> value);

        assertThat(values(type).get("", FlightFixture::mustNotLoad))
                .usingRecursiveComparison()
                .ignoringFields("helper")
                .isEqualTo(value);
    }

    static Stream<Arguments> changes() {
        record Added(long id, String title, String note) {}
        record Removed(long id) {}
        record Retyped(String id, String title) {}
        record Renamed(long id, String name) {}
        Item item = new Item(1, "one");
        Type items = new ValueType<List<Item>>() {}.type();
        return Stream.of(
                Arguments.of(Item.class, item, Added.class),
                Arguments.of(Item.class, item, Removed.class),
                Arguments.of(Item.class, item, Retyped.class),
                Arguments.of(Item.class, item, Renamed.class),
                Arguments.of(Item.class, item, items),
                Arguments.of(items, List.of(item), new ValueType<List<Added>>() {}.type()),
                Arguments.of(Bean.class, new Bean(), Wider.class),
                Arguments.of(Bean.class, new Bean(), new ValueType<Base<Long>>() {}.type()),
                Arguments.of(Level.class, Level.HIGH, Thread.State.class),
                Arguments.of(Integer.class, 1, Boolean.class));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void aValueOfAnOlderShapeIsAMissAndIsReplaced(Type before, Object value, Type after) {
        values(before).get("", () -> value);

        assertThat(values(after).get("", () -> null)).isNull();
        assertThat(values(after).get("", FlightFixture::mustNotLoad)).isNull();
    }

    @Test
    void renamingAClassOrReorderingItsFieldsKeepsItsValues() {
        record Same(String title, Long id) {}
        values(Item.class).get("", () -> new Item(1, "one"));

        assertThat(values(Same.class).peek("")).contains(new Same("one", 1L));
    }

    @Test
    void theStoredFormIsAFingerprintAndJsonAndAnythingElseIsAMiss() {
        SharedValues<Object> items = BATON.singleFlight("format:v", ValueType.of(Item.class))
                .ttl(FlightFixture.TTL)
                .build();
        items.get("k:1", () -> new Item(1, "one"));
        String key = REDIS.keys("*:flight:v:format*").get(0);
        String stored = REDIS.command("GET", key);
        assertThat(key + " " + stored)
                .isEqualTo("baton:{908}:flight:v:format\\:v:k:1 cd14c5951c2fe95d {\"id\":1,\"title\":\"one\"}");

        for (String damaged : List.of("", "junk", stored + "}", stored.substring(0, 25), stored.replace("id", "no"))) {
            REDIS.command("SET", key, damaged);
            assertThat(items.peek("k:1")).as(damaged).isEmpty();
        }
        assertThat(items.get("k:1", () -> new Item(3, "replaces a damaged value with a good fingerprint")))
                .isEqualTo(items.get("k:1", FlightFixture::mustNotLoad));
        REDIS.command("DEL", key);
        REDIS.command("LPUSH", key, "wrong type");
        items.get("k:1", () -> new Item(2, "two"));
        assertThat(items.peek("k:1")).contains(new Item(2, "two"));
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
    interface ByClassName {}

    record Named(int size) implements ByClassName {}

    static class Hiding {
        @JsonIgnore
        String secret;
    }

    static class Child extends Bean {}

    static Stream<Arguments> casualties() {
        Hiding hiding = new Hiding();
        hiding.secret = "hunter2";
        Tree cycle = new Tree(1, new ArrayList<>());
        cycle.children().add(cycle);
        SortedMap<String, Integer> descending = new TreeMap<>(Map.of("a", 1, "b", 2)).descendingMap();
        return Stream.of(
                Arguments.of(new ValueType<SortedMap<String, Integer>>() {}.type(), descending, "another order"),
                Arguments.of(Object.class, new Item(1, "one"), "came back as a java.util.LinkedHashMap"),
                Arguments.of(new ValueType<Map<String, Object>>() {}.type(), Map.of("n", 1L), "was a java.lang.Long"),
                Arguments.of(Bean.class, new Child(), "Child and came back as"),
                Arguments.of(Hiding.class, hiding, "value.secret was a java.lang.String and came back as null"),
                Arguments.of(Runnable.class, (Runnable) () -> {}, "abstract"),
                Arguments.of(ByClassName.class, new Named(1), "denied"),
                Arguments.of(BigDecimal.class, new BigDecimal("9".repeat(1001)), "Number value length"),
                Arguments.of(Object.class, Map.of("k".repeat(50_001), 1), "Name length"),
                Arguments.of(Tree.class, cycle, "nesting depth"));
    }

    @ParameterizedTest
    @MethodSource("casualties")
    void aValueThatWouldComeBackDifferentIsAClearError(Type type, Object value, String reason) {
        assertThatIllegalStateException()
                .isThrownBy(() -> values(type).get("", () -> value))
                .withMessageContainingAll(name, "does not survive", reason)
                .withMessageNotContaining("hunter2");
        assertThat(REDIS.keys("*flight:v:" + name + "*")).isEmpty();
    }

    @Test
    void aTypeThatHoldsAClassIsRefusedAtOnce() {
        record Plugin(List<Class<?>> types) {}

        assertThatIllegalArgumentException()
                .isThrownBy(() -> values(Plugin.class))
                .withMessageContaining("a Class");
    }

    @Test
    void aValueOverTheLimitIsRefusedWithoutBeingWrittenOutAndOneBelowItIsShared() {
        SharedValues<Object> lists = values(new ValueType<List<String>>() {}.type());
        String kibibyte = "x".repeat(1021);

        assertThatIllegalStateException()
                .isThrownBy(() -> lists.get("", () -> Collections.nCopies(Integer.MAX_VALUE, kibibyte)))
                .withMessageContainingAll(name, "over 8 MiB");
        lists.get("", () -> Collections.nCopies(8000, kibibyte));
        assertThat(lists.peek("")).contains(Collections.nCopies(8000, kibibyte));
        values(String.class).get("one string", () -> kibibyte.repeat(8000));
        assertThat(values(String.class).peek("one string")).contains(kibibyte.repeat(8000));
    }

    private SharedValues<Object> values(Type type) {
        return BATON.singleFlight(name, ValueType.of(type))
                .ttl(FlightFixture.TTL)
                .build();
    }
}
