package dev.baton.campus.support;

import static org.awaitility.Awaitility.await;

import dev.baton.test.Race;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Clients that apply and act at random, through any instance, and remember which actions were acknowledged. */
public final class Workload {

    private static final int CLIENTS = 6;
    private static final List<Action> ACTIONS = List.of(Action.values());

    private final long seed;
    private final List<Api> apis;
    private final Consumer<Booking> makeDue;
    private final List<Booking> bookings = new CopyOnWriteArrayList<>();
    private final Map<Long, List<Action>> acknowledged = new ConcurrentHashMap<>();
    private final AtomicInteger successes = new AtomicInteger();
    private volatile boolean stopped;

    public Workload(long seed, List<Api> apis, Consumer<Booking> makeDue) {
        this.seed = seed;
        this.apis = apis;
        this.makeDue = makeDue;
    }

    public void runWhile(Runnable faults) {
        Parallel.values(Race.run(CLIENTS + 1, client -> {
            try {
                if (client == CLIENTS) {
                    faults.run();
                } else {
                    act(new Random(seed + client));
                }
                return null;
            } finally {
                stopped = true;
            }
        }));
    }

    public void awaitMoreSuccesses(int count) {
        int goal = successes.get() + count;
        await().atMost(Duration.ofMinutes(2)).until(() -> stopped || successes.get() >= goal);
    }

    public List<Action> acknowledged(long id) {
        return acknowledged.getOrDefault(id, List.of());
    }

    private void act(Random random) {
        while (!stopped) {
            try {
                step(apis.get(random.nextInt(apis.size())), random);
            } catch (UncheckedIOException e) {
                // The instance is dead. Whether the request took effect is unknown.
            } catch (Api.UnexpectedReply e) {
                if (e.status() != 409 && e.status() != 503) {
                    throw e;
                }
            }
        }
    }

    private void step(Api api, Random random) {
        if (bookings.size() < 4 || random.nextInt(6) == 0) {
            Booking booking = Booking.apply(
                    api, "junior-" + random.nextInt(1, 5), "senior-" + random.nextInt(1, 3), Instant.now());
            bookings.add(booking);
            return;
        }
        Booking booking = bookings.get(bookings.size() - 1 - random.nextInt(4)); // Recent, so that clients meet.
        if (random.nextInt(4) == 0) {
            makeDue.accept(booking);
        }
        Action action = random.nextInt(4) == 0 ? Action.ACCEPT : ACTIONS.get(random.nextInt(ACTIONS.size()));
        action.send(api, booking).expect(200);
        successes.incrementAndGet();
        if (!action.isJob()) {
            acknowledged
                    .computeIfAbsent(booking.id(), id -> new CopyOnWriteArrayList<>())
                    .add(action);
        }
    }
}
