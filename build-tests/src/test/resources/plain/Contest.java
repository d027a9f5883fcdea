package example;

import dev.baton.Baton;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Twenty threads on two clients add to a plain counter, and then all ask for one value. */
public class Contest {

    public record Draw(UUID id) {}

    private static int count;

    public static void main(String[] args) {
        try (Baton one = Baton.connect(args[0]);
                Baton other = Baton.connect(args[0])) {
            List<Baton> clients = List.of(one, other);
            race(clients, baton -> baton.lock("counter").call(Duration.ofMinutes(1), () -> count = slowly(count + 1)));
            List<Draw> draws = race(clients, baton -> baton.singleFlight("draw", Draw.class)
                    .ttl(Duration.ofMinutes(5))
                    .build()
                    .get("today", () -> slowly(new Draw(UUID.randomUUID()))));
            System.out.println("count " + count + ", draws " + draws.stream().distinct().count());
        }
    }

    private static <T> List<T> race(List<Baton> clients, Function<Baton, T> caller) {
        ExecutorService threads = Executors.newCachedThreadPool();
        List<CompletableFuture<T>> results = IntStream.range(0, 20)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> caller.apply(clients.get(i % 2)), threads))
                .toList();
        threads.shutdown();
        return results.stream().map(CompletableFuture::join).toList();
    }

    private static <T> T slowly(T value) {
        return new CompletableFuture<T>()
                .completeOnTimeout(value, 10, TimeUnit.MILLISECONDS)
                .join();
    }
}
