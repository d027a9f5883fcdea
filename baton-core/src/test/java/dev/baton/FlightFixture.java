package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.internal.redis.Keyspace;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Shared text values of one name, and loaders that a test starts and ends at will. */
abstract class FlightFixture extends LockFixture {

    static final String KEY = "may";
    static final String LOAD_LOCK = "~flight:report:may";
    static final Duration TTL = Duration.ofMinutes(5);

    /** A loader that stays under way until the test completes its result. */
    static final class Gate implements Supplier<CompletionStage<String>> {
        final CompletableFuture<String> result = new CompletableFuture<>();
        final AtomicInteger runs = new AtomicInteger();

        @Override
        public CompletionStage<String> get() {
            runs.incrementAndGet();
            return result;
        }

        /** Returns the call, once this loader is running for it. */
        CompletableFuture<String> enter(SharedValues<String> values) {
            CompletableFuture<String> call = values.getAsync(KEY, this);
            await().until(() -> runs.get() > 0 || call.isDone());
            assertThat(runs).as("runs of the loader, for %s", call).hasValue(1);
            return call;
        }
    }

    static SharedValuesBuilder<String> describe(Baton baton) {
        return baton.singleFlight("report", String.class).ttl(TTL).maxWait(PATIENCE);
    }

    static SharedValues<String> reports(Baton baton) {
        return describe(baton).build();
    }

    @SuppressWarnings("DoNotCallSuggester") // It stands in for a loader.
    static String mustNotLoad() {
        throw new AssertionError("The loader ran");
    }

    static Supplier<CompletionStage<String>> loads(String value) {
        return () -> CompletableFuture.completedFuture(value);
    }

    /** Returns the Redis key of one kind: v for the value, s for the stale one, m for the marker. */
    static String flightKey(char kind) {
        return new Keyspace("baton").name(Keyspace.laneOf(LOAD_LOCK), "flight:" + kind + ":report:may");
    }

    /** Returns a blocking call on a thread of its own, once that has missed and joined the flight of its process. */
    static CompletableFuture<String> join(SharedValues<String> values, Callable<String> loader) {
        CompletableFuture<String> call = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            try {
                call.complete(values.get(KEY, loader::call));
            } catch (Throwable e) {
                call.completeExceptionally(e);
            }
        });
        thread.setDaemon(true);
        thread.start();
        await().until(() -> Arrays.stream(thread.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().endsWith("flight.Call")
                                && frame.getMethodName().equals("join"))
                && thread.getState() == Thread.State.TIMED_WAITING);
        return call;
    }

    /** Returns a call, once it waits in Redis for the load of another process. */
    CompletableFuture<String> follow(SharedValues<String> values, Supplier<CompletionStage<String>> loader) {
        int before = places(LOAD_LOCK);
        CompletableFuture<String> call = values.getAsync(KEY, loader);
        await().until(() -> places(LOAD_LOCK) > before);
        return call;
    }
}
