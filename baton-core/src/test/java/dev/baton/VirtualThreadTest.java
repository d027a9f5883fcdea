package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.test.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class VirtualThreadTest extends LockFixture {

    private static final String SETTING = "baton.test.java21";
    private static final Pattern JAVA_21_OR_LATER = Pattern.compile("JAVA_VERSION=\"(2[1-9]|[3-9]\\d)");

    @Test
    void tenThousandVirtualThreadsShareOneLockOnOneCarrier() throws IOException {
        Optional<Path> java = findJava();
        assumeTrue(java.isPresent(), "No Java 21 or later under /usr/lib/jvm; name one with -D" + SETTING + "=<home>");
        // Each holder yields its only carrier, so a waiter that pinned it would stop them all.
        List<String> options = List.of(
                "-Djdk.virtualThreadScheduler.parallelism=1",
                "-Djdk.virtualThreadScheduler.maxPoolSize=1",
                "-Djdk.tracePinnedThreads=short",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC");

        ChildJvm child = closeLater(ChildJvm.start(java.get(), options, Counter.class, redis.uri()));

        assertThat(child.awaitLine("count ", Duration.ofMinutes(2))).isEqualTo("count 10000");
        assertThat(child.output()).doesNotContain("<== monitors");
    }

    private static Optional<Path> findJava() throws IOException {
        if (System.getProperty(SETTING) != null) {
            return Optional.of(Path.of(System.getProperty(SETTING)));
        }
        if (Runtime.version().feature() >= 21) {
            return Optional.of(Path.of(System.getProperty("java.home")));
        }
        for (File home : Objects.requireNonNullElse(new File("/usr/lib/jvm").listFiles(), new File[0])) {
            Path release = home.toPath().resolve("release");
            if (Files.exists(release)
                    && JAVA_21_OR_LATER.matcher(Files.readString(release)).find()) {
                return Optional.of(home.toPath());
            }
        }
        return Optional.empty();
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
