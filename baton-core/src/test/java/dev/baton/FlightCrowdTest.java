package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A crowd that reads a large value. It takes every turn that the JVM has. */
@Isolated
class FlightCrowdTest extends FlightFixture {

    private static final String LARGE = "x".repeat(100_000);
    private static final int TURNS = 2 * Runtime.getRuntime().availableProcessors();
    private static final AtomicInteger decoding = new AtomicInteger();
    private static volatile CompletableFuture<Boolean> mayFinish = CompletableFuture.completedFuture(true);

    record Page(String text) {
        Page {
            decoding.incrementAndGet();
            mayFinish.join();
            decoding.decrementAndGet();
        }
    }

    @Test
    void onlyAFewThreadsDecodeItAtOnce() {
        SharedValues<Page> pages =
                connect().singleFlight("page", Page.class).ttl(TTL).build();
        Page page = pages.get(KEY, () -> new Page(LARGE));
        Executor ownThread = task -> new Thread(task).start();
        mayFinish = new CompletableFuture<>();

        List<CompletableFuture<Page>> readers = Stream.generate(() ->
                        CompletableFuture.supplyAsync(() -> pages.get(KEY, () -> new Page(mustNotLoad())), ownThread))
                .limit(TURNS + 4)
                .toList();

        try {
            await().until(() -> decoding.get() >= TURNS);
            holdsFor(Duration.ofMillis(300), () -> decoding.get() == TURNS);
        } finally {
            mayFinish.complete(true);
        }
        assertThat(readers).map(LockFixture::get).containsOnly(page);
    }
}
