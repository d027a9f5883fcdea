package dev.baton.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChildJvmTest {

    static final class Echo {
        public static void main(String[] args) {
            System.out.println("noise");
            System.out.println("ready " + String.join("|", args));
            new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
                if (line.equals("fail")) {
                    throw new IllegalStateException("told to fail");
                }
                System.out.println("echo " + line);
            });
        }
    }

    static final class RedisOwner {
        public static void main(String[] args) throws InterruptedException {
            RedisServer redis = RedisServer.start();
            System.out.println("version "
                    + redis.log()
                            .lines()
                            .filter(line -> line.contains("version="))
                            .toList());
            System.out.println("folder " + RedisServerTest.folderOf(redis));
            redis.pause();
            System.out.println("port " + redis.port());
            Thread.currentThread().join();
        }
    }

    @Test
    void talksLineByLineExceptWhilePaused() {
        try (ChildJvm child = ChildJvm.start(Echo.class, "a b", "$c")) {
            assertThat(child.awaitLine("ready")).isEqualTo("ready a b|$c");
            child.pause();
            child.send("잠금");
            assertThatThrownBy(() -> child.awaitLine("echo", Duration.ofMillis(200)))
                    .hasMessageContaining("within 200 ms");

            child.resume();
            assertThat(child.awaitLine("echo")).isEqualTo("echo 잠금");

            child.kill();
            assertThat(child.isAlive()).isFalse();
        }
    }

    @Test
    void crashIsReportedWithTheChildsOutput() {
        try (ChildJvm child = ChildJvm.start(Path.of(System.getProperty("java.home")), Echo.class)) {
            child.send("fail");
            assertThatThrownBy(() -> child.awaitLine("echo")).hasMessageContainingAll("ended before", "told to fail");
            assertThat(child.awaitExit()).isEqualTo(1);
            assertThatThrownBy(() -> child.send("more")).hasMessageContainingAll("no more input", "told to fail");
        }
    }

    @Test
    void bundledRedisAndItsFolderDoNotOutliveAKilledOwner() {
        List<String> options = List.of("-XX:TieredStopAtLevel=1", "-Dbaton.test.redis=bundled");
        try (ChildJvm owner = ChildJvm.start(options, RedisOwner.class)) {
            assertThat(owner.awaitLine("version")).contains("version=6.2.");
            Path folder = Path.of(owner.awaitLine("folder").substring("folder ".length()));
            int port = Integer.parseInt(owner.awaitLine("port").substring("port ".length()));
            assertThat(folder).exists();

            owner.kill();

            await().untilAsserted(() -> assertThat(folder).doesNotExist());
            assertThatThrownBy(() -> new Socket(Ports.LOOPBACK, port).close()).isInstanceOf(ConnectException.class);
        }
    }
}
