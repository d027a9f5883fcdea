package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.spi.LockListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ListenerTest extends LockFixture {

    private final List<String> events = new CopyOnWriteArrayList<>();
    private final Baton baton = heardBy(events::add, connect());

    @Test
    void aScopedCallIsHeardOnceHoweverOftenItReenters() {
        baton.lock(NAME).call(PATIENCE, () -> baton.lock(NAME).call(PATIENCE, () -> events.add("body")));

        assertThat(events).containsExactly("asked job", "acquired", "enter", "body", "leave", "released");
    }

    @Test
    void severalNamesAreOneAcquisitionAndAPartialOneIsNeverClosed() {
        baton.lockAll(List.of("b", "a")).acquire(PATIENCE).close();
        try (Lease unused = connect().lock("b").acquire(PATIENCE)) {
            assertThat(isFree(baton.lockAll(List.of("b", "a")))).isFalse();
        }

        assertThat(events).containsExactly("asked a", "acquired", "released", "asked a", "LockBusyException");
    }

    @Test
    void aCancelledWaitAndAnInterruptedOneBothEnd() {
        try (Lease unused = connect().lock(NAME).acquire(PATIENCE)) {
            enqueue(baton.lock(NAME)).cancel(false);
            await().until(() -> events.contains("CancellationException"));
            Thread waiter =
                    new Thread(() -> assertThatThrownBy(() -> baton.lock(NAME).acquire(PATIENCE)));
            waiter.start();
            await().until(() -> events.size() == 3);
            waiter.interrupt();
            await().until(() -> !waiter.isAlive());
        }

        assertThat(events)
                .containsExactly("asked job", "CancellationException", "asked job", "LockInterruptedException");
    }

    @Test
    void refusedRenewalsAreHeardBeforeTheLoss() {
        Lease lease = get(heardBy(events::add, connect(builder -> builder.lease(SHORT_LEASE)))
                .lock(NAME)
                .acquireAsync(PATIENCE));
        redis.command("ACL", "SETUSER", "default", "-evalsha");
        await().until(() -> events.contains("lost"));
        redis.command("ACL", "SETUSER", "default", "+evalsha");
        assertThatThrownBy(lease::close).isInstanceOf(LockLostException.class);

        assertThat(events.stream().distinct())
                .containsExactly("asked job", "acquired", "renewal job", "lost", "closed as lost");
    }

    @Test
    void sharedValuesAreHeardAndTheirLocksAreNot() {
        CompletableFuture<String> loaded = new CompletableFuture<>();
        CompletableFuture<String> leader = values(baton).getAsync("k", () -> loaded);
        await().until(() -> events.contains("LOAD report"));
        CompletableFuture<String> remote =
                values(heardBy(events::add, connect())).getAsync("k", () -> loaded);
        await().until(() -> places("~flight:report:k") == 2);
        loaded.complete("value");
        assertThat(get(leader)).isEqualTo(get(remote));
        assertThat(values(baton).get("k", () -> "other")).isEqualTo("value");

        assertThat(events).containsExactly("LOAD report", "JOIN report", "HIT report");
    }

    @Test
    void aListenerThatThrowsLeaksNoLock() {
        for (String fatal : List.of("asked job", "acquired", "enter", "leave", "released")) {
            heardBy(
                    event -> {
                        if (event.equals(fatal)) {
                            throw new IllegalStateException(event);
                        }
                    },
                    baton);
            assertThat(baton.lock(NAME).call(NO_WAIT, () -> "done")).isEqualTo("done");
        }
    }

    private static SharedValues<String> values(Baton baton) {
        return baton.singleFlight("report", String.class)
                .ttl(Duration.ofMinutes(1))
                .build();
    }

    private static Baton heardBy(Consumer<String> events, Baton baton) {
        ((LockListener.Host) baton).listen(new Recorder(events));
        return baton;
    }

    private record Recorder(Consumer<String> events) implements LockListener, LockListener.Watch {
        @Override
        public Watch asked(String name) {
            events.accept("asked " + name);
            return this;
        }

        @Override
        public void renewalFailed(String name) {
            events.accept("renewal " + name);
        }

        @Override
        public void served(String valuesName, Served how) {
            events.accept(how + " " + valuesName);
        }

        @Override
        public void acquired(long waitedNanos) {
            events.accept("acquired");
        }

        @Override
        public void failed(long waitedNanos, Throwable failure) {
            events.accept(failure.getClass().getSimpleName());
        }

        @Override
        public Runnable enterBody() {
            events.accept("enter");
            return () -> events.accept("leave");
        }

        @Override
        public void lost() {
            events.accept("lost");
        }

        @Override
        public void closed(long heldNanos, boolean lost) {
            events.accept(lost ? "closed as lost" : "released");
        }
    }
}
