package dev.baton.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisConnectionException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RedisServerTest {

    @Test
    void answersCommandsAsText() {
        try (RedisServer redis = RedisServer.start()) {
            assertThat(redis.uri()).isEqualTo("redis://127.0.0.1:" + redis.port());
            assertThat(redis.command("SET", "b 잠금", "값")).isEqualTo("OK");
            assertThat(redis.command("INCR", "a")).isEqualTo("1");
            assertThat(redis.command("GET", "absent")).isEmpty();
            assertThat(redis.command("mget", "a", "b 잠금")).isEqualTo("1\n값");
            assertThat(redis.command("EVAL", "return {1, {'x', 2}}", "0")).isEqualTo("1\nx\n2");
            assertThat(redis.keys("*")).containsExactly("a", "b 잠금");
            assertThatThrownBy(() -> redis.command("LPUSH", "a", "x")).hasMessageContaining("WRONGTYPE");

            redis.flush();
            assertThat(redis.keys("*")).isEmpty();
        }
    }

    @Test
    void pausedServerAnswersOnlyAfterResuming() {
        try (RedisServer redis = RedisServer.start()) {
            redis.command("PING");
            redis.pause();
            CompletableFuture<String> reply = CompletableFuture.supplyAsync(() -> redis.command("PING"));
            assertThat(reply).failsWithin(Duration.ofMillis(200));

            redis.resume();
            assertThat(reply).succeedsWithin(Duration.ofSeconds(10)).isEqualTo("PONG");
        }
    }

    @Test
    void restartKeepsThePortAndArgumentsAndLosesEvenSavedData() {
        try (RedisServer redis = RedisServer.start("--requirepass", "secret")) {
            redis.command("SET", "a", "1");
            redis.command("SAVE");
            redis.stop();
            assertThat(redis.isRunning()).isFalse();
            assertThatThrownBy(() -> redis.command("PING")).isInstanceOf(RedisConnectionException.class);
            assertThatThrownBy(redis::pause).hasMessageContaining("not running");

            redis.restart();
            assertThat(redis.keys("*")).isEmpty();
            assertThat(redis.command("CONFIG", "GET", "requirepass")).endsWith("secret");
        }
    }

    @Test
    void closingEndsAPausedServerAndDeletesItsFolder() {
        RedisServer redis = RedisServer.start();
        Path folder = folderOf(redis);
        assertThat(folder).exists();
        redis.pause();

        redis.close();
        redis.close();

        assertThat(redis.isRunning()).isFalse();
        assertThat(folder).doesNotExist();
    }

    @Test
    void badArgumentFailsWithTheServersOwnWords() {
        assertThatThrownBy(() -> RedisServer.start("--no-such-setting", "1")).hasMessageContaining("no-such-setting");
    }

    @Test
    void triesAnotherPortWhenOneIsTakenAtTheLastMoment() throws Exception {
        List<Integer> tried = new ArrayList<>();
        try (ServerSocket rival = new ServerSocket(0, 1, Ports.LOOPBACK);
                RedisServer redis = Ports.startOnFree(port -> {
                    tried.add(port);
                    return tried.size() == 1
                            ? RedisServer.start("--port", Integer.toString(rival.getLocalPort()))
                            : RedisServer.start();
                })) {
            assertThat(redis.command("PING")).isEqualTo("PONG");
            assertThat(tried).hasSize(2).doesNotHaveDuplicates();
        }
    }

    @Test
    void runsAsSentinelAndAsClusterNode() {
        try (RedisServer primary = RedisServer.start();
                RedisServer sentinel = RedisServer.startWithConfig(
                        List.of("sentinel monitor main 127.0.0.1 " + primary.port() + " 1"), "--sentinel");
                RedisServer node = RedisServer.start("--cluster-enabled", "yes")) {
            String id = node.command("CLUSTER", "MYID");
            sentinel.restart();
            node.restart();

            assertThat(sentinel.command("SENTINEL", "get-master-addr-by-name", "main"))
                    .isEqualTo("127.0.0.1\n" + primary.port());
            assertThat(node.command("CLUSTER", "MYID")).isEqualTo(id);
        }
    }

    static Path folderOf(RedisServer redis) {
        return Path.of(redis.command("CONFIG", "GET", "dir").substring("dir\n".length()));
    }
}
