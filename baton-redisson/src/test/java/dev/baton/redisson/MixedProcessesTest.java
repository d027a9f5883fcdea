package dev.baton.redisson;

import static dev.baton.redisson.Clients.CLIENT;
import static dev.baton.redisson.Clients.REDIS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.test.ChildJvm;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.redisson.Redisson;
import org.redisson.api.RBucket;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.LongCodec;
import org.redisson.config.Config;

/** A rolling upgrade and its rollback, with two JVMs on one counter. */
class MixedProcessesTest {

    static final int THREADS = 2;
    static final int ROUNDS = 15;

    @Test
    void noUpdateIsLostAndNoTokenFallsAtAnyStep() {
        List<List<String>> steps = List.of(
                List.of("plain", "redisson"),
                List.of("plain", "bridge"),
                List.of("redisson", "bridge"),
                List.of("native", "bridge"),
                List.of("native", "native"),
                List.of("bridge", "native"),
                List.of("bridge", "redisson"),
                List.of("plain", "redisson"));
        try (ChildJvm other = ChildJvm.start(Instance.class, REDIS.uri());
                Instance own = new Instance(CLIENT, REDIS.uri())) {
            other.awaitLine("ready");
            int expected = 0;
            for (List<String> step : steps) {
                other.send(step.get(0));
                own.count(step.get(1));
                other.awaitLine("counted");

                expected += 2 * THREADS * ROUNDS;
                assertThat(REDIS.command("GET", "upgrade-count")).as("%s", step).isEqualTo(Integer.toString(expected));
            }
        }
    }

    /** One process, which can run each version of an application. It must not touch {@link Clients}. */
    static final class Instance implements AutoCloseable {

        private final RedissonClient client;
        private final Map<String, Baton> engines;

        Instance(RedissonClient client, String uri) {
            this.client = client;
            this.engines = Map.of(
                    "redisson",
                            Baton.builder()
                                    .engine(RedissonEngines.redisson(client))
                                    .build(),
                    "bridge",
                            Baton.builder()
                                    .uri(uri)
                                    .engine(RedissonEngines.bridge(client))
                                    .build(),
                    "native", Baton.connect(uri));
        }

        public static void main(String[] args) throws IOException {
            Config config = new Config().setNettyThreads(2);
            config.useSingleServer().setAddress(args[0]).setConnectionMinimumIdleSize(1);
            try (Instance instance = new Instance(Redisson.create(config), args[0])) {
                BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
                System.out.println("ready");
                for (String version = commands.readLine(); version != null; version = commands.readLine()) {
                    instance.count(version);
                    System.out.println("counted");
                }
            }
        }

        void count(String version) {
            Race.run(THREADS, thread -> {
                        for (int round = 0; round < ROUNDS; round++) {
                            incrementLocked(version);
                        }
                        return true;
                    })
                    .forEach(Outcome::get);
        }

        private void incrementLocked(String version) {
            if (version.equals("plain")) {
                RLock lock = client.getLock("upgrade");
                lock.lock();
                try {
                    increment();
                } finally {
                    lock.unlock();
                }
                return;
            }
            try (Lease lease = engines.get(version).lock("upgrade").acquire(Duration.ofMinutes(1))) {
                Long previous = number("upgrade-token").getAndSet(lease.token());
                assertThat(lease.token()).isGreaterThan(Objects.requireNonNullElse(previous, 0L));
                increment();
            }
        }

        private void increment() {
            RBucket<Long> count = number("upgrade-count");
            count.set(Objects.requireNonNullElse(count.get(), 0L) + 1);
        }

        private RBucket<Long> number(String key) {
            return client.getBucket(key, LongCodec.INSTANCE);
        }

        @Override
        public void close() {
            engines.values().forEach(Baton::close);
        }
    }
}
