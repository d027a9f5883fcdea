package dev.baton.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FaultProxyTest {

    @AutoClose
    private static final RedisServer redis = RedisServer.start();

    @AutoClose
    private final FaultProxy proxy = FaultProxy.to(redis.port());

    @AutoClose
    private Client client;

    @BeforeEach
    void connect() throws IOException {
        redis.flush();
        client = new Client();
        assertThat(client.ask("PING")).isEqualTo("+PONG");
    }

    @Test
    void forwardsLargeValuesIntact() throws IOException {
        String value = "잠금".repeat(200_000);
        assertThat(client.ask("ECHO", value)).isEqualTo("$1200000");
        assertThat(client.line()).isEqualTo(value);
    }

    @Test
    void cutClosesConnectionsAndTurnsNewOnesAwayUntilHealed() throws IOException {
        proxy.cut();
        assertThat(client.line()).isNull();
        try (Client turnedAway = new Client()) {
            assertThat(turnedAway.line()).isNull();
        }
        await().until(() -> proxy.connections() == 0);

        proxy.heal();
        try (Client later = new Client()) {
            assertThat(later.ask("PING")).isEqualTo("+PONG");
        }
    }

    @Test
    void blackholeDeliversNothingUntilHealed() throws IOException {
        proxy.blackhole();
        client.send("INCR", "n");
        client.assertSilence();
        assertThat(redis.keys("*")).isEmpty();

        proxy.heal();
        assertThat(client.line()).isEqualTo(":1");
    }

    @Test
    void disconnectLosesWhatWasHeldBack() throws IOException {
        proxy.blackhole();
        client.send("INCR", "n");
        client.assertSilence();
        proxy.disconnect();
        proxy.heal();

        try (Client later = new Client()) {
            assertThat(later.ask("INCR", "n")).isEqualTo(":1");
        }
    }

    @Test
    void delayAppliesInEachDirection() throws IOException {
        proxy.delay(Duration.ofMillis(100));
        long start = System.nanoTime();
        assertThat(client.ask("PING")).isEqualTo("+PONG");
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(200));
    }

    @Test
    void heldRepliesArriveInOrderAfterHealing() throws IOException {
        proxy.holdReplies();
        client.send("INCR", "n");
        client.send("INCR", "n");
        await().until(() -> redis.command("GET", "n").equals("2"));
        client.assertSilence();

        proxy.heal();
        assertThat(client.line()).isEqualTo(":1");
        assertThat(client.line()).isEqualTo(":2");
    }

    @Test
    void droppedReplyStillRunsTheCommandAndHappensOnce() throws IOException {
        proxy.dropNextReply();
        assertThat(client.ask("INCR", "n")).isNull();

        try (Client later = new Client()) {
            assertThat(later.ask("INCR", "n")).isEqualTo(":2");
        }
    }

    @Test
    void dropCanWaitForACertainRequest() throws IOException {
        proxy.dropNextReply("잠금");
        assertThat(client.ask("INCR", "other")).isEqualTo(":1");
        assertThat(client.ask("INCR", "잠금")).isNull();
        assertThat(redis.command("GET", "잠금")).isEqualTo("1");
    }

    @Test
    void faultsOnSubscribersSpareCommands() throws IOException {
        try (Client subscriber = subscriber()) {
            assertThat(proxy.subscribers().connections()).isEqualTo(1);
            assertThat(proxy.connections()).isEqualTo(2);
            proxy.subscribers().holdReplies();
            assertThat(client.ask("PUBLISH", "news", "hello")).startsWith(":");
            subscriber.assertSilence();

            proxy.heal();
            assertThat(subscriber.line()).isEqualTo("*3");
        }
    }

    @Test
    void faultsOnCommandsSpareSubscribers() throws IOException {
        try (Client subscriber = subscriber()) {
            proxy.commands().cut();
            assertThat(client.line()).isNull();
            redis.command("PUBLISH", "news", "hello");
            assertThat(subscriber.line()).isEqualTo("*3");
        }
    }

    @Test
    void closeByEitherEndReachesTheOther() throws IOException {
        assertThat(client.ask("QUIT")).isEqualTo("+OK");
        assertThat(client.line()).isNull();
        try (Client leaving = new Client()) {
            leaving.ask("CLIENT", "SETNAME", "leaving");
        }
        await().until(() -> !redis.command("CLIENT", "LIST").contains("leaving"));
    }

    @Test
    void refusesBadInput() {
        assertThatThrownBy(() -> FaultProxy.to(0)).hasMessageContaining("port");
        assertThatThrownBy(() -> proxy.delay(Duration.ofMillis(-1))).hasMessageContaining("negative");
    }

    private Client subscriber() throws IOException {
        Client subscriber = new Client();
        subscriber.send("subscribe", "news");
        while (!subscriber.line().equals(":1")) {}
        return subscriber;
    }

    /** A bare socket, since a real client would hide faults by reconnecting. */
    private final class Client implements AutoCloseable {
        private final Socket socket = new Socket(Ports.LOOPBACK, proxy.port());
        private final BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));

        Client() throws IOException {}

        void send(String... words) throws IOException {
            StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
            for (String word : words) {
                request.append("$" + word.getBytes(UTF_8).length + "\r\n" + word + "\r\n");
            }
            socket.getOutputStream().write(request.toString().getBytes(UTF_8));
        }

        String ask(String... words) throws IOException {
            send(words);
            return line();
        }

        /** Returns null once the connection is closed. */
        String line() throws IOException {
            socket.setSoTimeout(20_000);
            try {
                return in.readLine();
            } catch (SocketException reset) {
                return null;
            }
        }

        void assertSilence() throws IOException {
            socket.setSoTimeout(150);
            assertThatThrownBy(in::readLine).isInstanceOf(SocketTimeoutException.class);
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
