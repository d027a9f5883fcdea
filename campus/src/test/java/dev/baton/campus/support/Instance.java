package dev.baton.campus.support;

import dev.baton.campus.CampusApplication;
import dev.baton.test.ChildJvm;
import dev.baton.test.Ports;
import dev.baton.test.RedisServer;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The application in a process of its own, with only its runtime class path. */
public final class Instance implements AutoCloseable {

    public static final List<String> JOBS =
            List.of("auto-cancel", "auto-done", "finish-message", "refresh-ranking", "prune-ranking");

    private static final Duration START_UP = Duration.ofMinutes(4);

    private final int port = Ports.free();
    private final Path log = classes().resolveSibling("logs/instance-" + port + ".log");
    private final ChildJvm process;

    /** Starts the process and does not wait for it. */
    public Instance(List<String> settings) {
        List<String> arguments = new ArrayList<>(settings);
        arguments.addAll(
                List.of("--server.port=" + port, "--logging.file.name=" + log, "--logging.pattern.console=%m%n"));
        process = ChildJvm.start(
                List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms256m", "-cp", runtimeClassPath()),
                CampusApplication.class,
                arguments.toArray(String[]::new));
    }

    public static List<String> settings(RedisServer redis, Database database, Receiver webhook) {
        return new ArrayList<>(List.of(
                "--spring.data.redis.url=" + redis.uri(),
                "--spring.datasource.url=" + database.url(),
                "--spring.datasource.username=" + database.username(),
                "--spring.datasource.password=" + database.password(),
                "--campus.webhook.url=" + webhook.url()));
    }

    /** Gives every job this cron expression; "-" turns them off. */
    public static List<String> schedules(String cron) {
        return JOBS.stream().map(job -> "--campus.jobs." + job + "=" + cron).toList();
    }

    public Stream<String> log() {
        return read(log).lines();
    }

    public void awaitSchema() {
        process.awaitLine("Successfully applied", START_UP);
    }

    public Api awaitReady() {
        process.awaitLine("Started CampusApplication", START_UP);
        return new Api(port);
    }

    public int port() {
        return port;
    }

    public ChildJvm process() {
        return process;
    }

    @Override
    public void close() {
        process.kill();
    }

    private static String runtimeClassPath() {
        return classes() + File.pathSeparator + read(classes().resolveSibling("runtime.classpath"));
    }

    private static Path classes() {
        return Path.of(URI.create(CampusApplication.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
