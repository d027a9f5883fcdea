package dev.baton.internal.flight;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LargeValuesTest {

    @Test
    void readersShareOneCopyUntilAByteChanges() {
        byte[] first = LargeValues.shared("key", new byte[100_000]);
        byte[] changed = first.clone();
        changed[99_999] = 1;

        assertThat(LargeValues.shared("key", first.clone())).isSameAs(first);
        assertThat(LargeValues.shared("key", changed)).isSameAs(changed);
        assertThat(LargeValues.shared("key", changed.clone())).isSameAs(changed);
    }
}
