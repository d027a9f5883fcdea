package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.test.ChildJvm;
import dev.baton.test.Jdks;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class VirtualThreadTest extends LockFixture {

    @Test
    void tenThousandVirtualThreadsShareOneLockOnOneCarrier() {
        // Java 21 is the harder case: there a monitor pins its carrier too, and pinning is traced.
        Path java = Jdks.find(21).orElseGet(() -> Jdks.require(25));
        // Each holder yields its only carrier, so a waiter that pinned it would stop them all.
        List<String> options = List.of(
                "-Djdk.virtualThreadScheduler.parallelism=1",
                "-Djdk.virtualThreadScheduler.maxPoolSize=1",
                "-Djdk.tracePinnedThreads=short",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC");

        ChildJvm child = closeLater(ChildJvm.start(java, options, Counter.class, redis.uri()));

        assertThat(child.awaitLine("count ", Duration.ofMinutes(2))).isEqualTo("count 10000");
        assertThat(child.output()).doesNotContain("<== monitors");
    }

    static final class Counter {

        private static int count;

        public static void main(String[] args) throws Exception {
            ExecutorService threads = (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            try (Baton baton =
                    Baton.builder().uri(args[0]).commandTimeout(PATIENCE).build()) {
                Callable<Integer> increment = () -> baton.lock(NAME).call(Duration.ofMinutes(2), () -> {
                    int seen = count;
                    widenRace();
                    count = seen + 1;
                    return seen;
                });
                for (Future<Integer> done : threads.invokeAll(Collections.nCopies(10_000, increment))) {
                    done.get();
                }
            }
            System.out.println("count " + count);
        }

        private Counter() {}
    }
}
