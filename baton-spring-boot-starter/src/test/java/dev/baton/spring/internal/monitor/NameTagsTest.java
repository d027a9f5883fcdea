package dev.baton.spring.internal.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameTagsTest {

    private final NameTags tags = new NameTags();

    @ParameterizedTest
    @CsvSource({
        "nightly-report, nightly-report",
        "order:42, order",
        "order:pay:42, order:pay",
        "order:payment:42, order",
        "order:pay:late:42, order:pay:late",
        "user-42, user",
        "tenant_7:order:1, tenant",
        "files/report.pdf, files",
        "주문:1, 주문",
        "42, other",
        "f81d4fae-7dec-11d0-a765-00a0c91e6bf6, other",
        "junior@example.com, other",
        "junior.one2@example.com, other"
    })
    void aTagIsTheNameWithoutItsKey(String name, String tag) {
        tags.declare("order:pay");
        tags.declare("order:pay:late");

        assertThat(tags.of(name)).isEqualTo(tag);
    }

    @Test
    void endlessNamesMakeFewTagsAndCrowdOutNoDeclaredOne() {
        Random random = new Random(1);
        Stream<String> words = Stream.generate(() -> random.ints(8, 'a', 'z')
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString());

        assertThat(words.limit(10_000).map(tags::of).distinct()).hasSize(101).contains("other");
        tags.declare("late");
        assertThat(tags.of("late:1")).isEqualTo("late");
    }
}
