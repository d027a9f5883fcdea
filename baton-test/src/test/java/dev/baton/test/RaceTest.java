package dev.baton.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RaceTest {

    @Test
    void allCallersRunAtOnceAndReportInOrder() {
        CyclicBarrier together = new CyclicBarrier(50);
        List<Outcome<Integer>> outcomes = Race.run(50, caller -> {
            together.await(30, TimeUnit.SECONDS);
            return caller;
        });
        assertThat(outcomes)
                .map(Outcome::get)
                .isEqualTo(IntStream.range(0, 50).boxed().toList());
    }

    @Test
    void keepsEachCallersValueOrException() {
        IOException refused = new IOException("refused");
        AssertionError wrong = new AssertionError("wrong");
        List<Outcome<String>> outcomes = Race.run(
                () -> "won",
                () -> null,
                () -> {
                    throw refused;
                },
                () -> {
                    throw wrong;
                });

        assertThat(outcomes).map(Outcome::succeeded).containsExactly(true, true, false, false);
        assertThat(outcomes).map(Outcome::value).containsExactly("won", null, null, null);
        assertThat(outcomes).map(Outcome::exception).containsExactly(null, null, refused, wrong);
        assertThatThrownBy(outcomes.get(2)::get).hasCause(refused);
    }

    @Test
    void interruptReachesCallersThatHang() {
        Thread test = Thread.currentThread();
        CountDownLatch interrupted = new CountDownLatch(1);
        assertThatThrownBy(() -> Race.run(() -> {
                    test.interrupt();
                    try {
                        return new CountDownLatch(1).await(1, TimeUnit.MINUTES);
                    } finally {
                        interrupted.countDown();
                    }
                }))
                .hasCauseInstanceOf(InterruptedException.class);

        assertThat(Thread.interrupted()).isTrue();
        await().until(() -> interrupted.getCount() == 0);
    }

    @Test
    void refusesARaceWithoutCallers() {
        assertThatThrownBy(() -> Race.run(0, caller -> caller)).hasMessageContaining("1 to 10000");
    }
}
