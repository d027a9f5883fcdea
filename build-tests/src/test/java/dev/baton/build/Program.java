package dev.baton.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A process whose output is shown when it fails. */
final class Program implements AutoCloseable {

    /** Long enough for a build that must download everything. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final List<String> command;
    private final Path log;
    private final Process process;

    Program(ProcessBuilder builder) throws IOException {
        command = builder.command();
        log = Files.createTempFile(Files.createDirectories(Path.of("target/logs")), "program-", ".log");
        process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    static Program java(Path jdk, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(jdk.resolve("bin/java").toString(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(List.of(arguments));
        return new Program(new ProcessBuilder(command));
    }

    /** Waits for a successful end, and returns the output. */
    String finish() throws IOException {
        try (this) {
            await().atMost(PATIENCE).until(() -> !process.isAlive());
        }
        assertThat(process.exitValue()).as("%s printed:%n%s", command, output()).isZero();
        return output();
    }

    void awaitOutput(String text) throws IOException {
        await().atMost(PATIENCE).until(() -> !process.isAlive() || output().contains(text));
        assertThat(output()).contains(text);
    }

    private String output() throws IOException {
        return Files.readString(log);
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }
}
