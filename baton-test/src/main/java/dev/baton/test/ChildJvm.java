package dev.baton.test;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A main class in a JVM of its own, on this JVM's class path, to be paused or killed. It never outlives this JVM. */
public final class ChildJvm implements AutoCloseable {

    private static final List<String> QUICK_START =
            List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData");

    private final OwnedProcess process;

    private ChildJvm(OwnedProcess process) {
        this.process = process;
    }

    /** Starts the class on this JVM's Java, with options that favour a quick start over peak speed. */
    public static ChildJvm start(Class<?> main, String... args) {
        return start(currentJavaHome(), main, args);
    }

    /** Starts the class on another Java. If that is absent, the rule of {@link Programs#require} applies. */
    public static ChildJvm start(Path javaHome, Class<?> main, String... args) {
        return start(javaHome, QUICK_START, main, args);
    }

    /** Starts the class with these JVM options instead of those for a quick start. */
    public static ChildJvm start(List<String> jvmOptions, Class<?> main, String... args) {
        return start(currentJavaHome(), jvmOptions, main, args);
    }

    /** Starts the class on another Java, with these JVM options instead of those for a quick start. */
    public static ChildJvm start(Path javaHome, List<String> jvmOptions, Class<?> main, String... args) {
        List<String> command = new ArrayList<>();
        command.add(
                Programs.require(javaHome.resolve("bin/java").toAbsolutePath().toString())
                        .toString());
        command.addAll(List.of("-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"));
        command.addAll(jvmOptions);
        command.add(main.getName());
        command.addAll(List.of(args));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        return new ChildJvm(new OwnedProcess(main.getName(), builder, "KILL"));
    }

    /** Writes a line to the child's standard input, in UTF-8. */
    public void send(String line) {
        process.send(line);
    }

    /** Like {@link #awaitLine(String, Duration)}, for up to 60 s. */
    public String awaitLine(String prefix) {
        return awaitLine(prefix, OwnedProcess.PATIENCE);
    }

    /**
     * Returns the next whole line of standard output or error that starts with the prefix, and discards those before.
     *
     * @throws IllegalStateException with the child's last output, if it ends or the time runs out first
     */
    public String awaitLine(String prefix, Duration timeout) {
        return process.awaitLine("a line that starts with '" + prefix + "'", line -> line.startsWith(prefix), timeout);
    }

    /** Waits up to 60 s for the child to end, and returns its exit status. */
    public int awaitExit() {
        return process.awaitExit();
    }

    /** Returns the last 200 lines of output, awaited or not. */
    public String output() {
        return process.output();
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Freezes every thread, as a long garbage collection would. */
    public void pause() {
        process.signal("STOP");
    }

    public void resume() {
        process.signal("CONT");
    }

    /** Kills the child without running its shutdown hooks, and waits until it is gone. */
    public void kill() {
        process.kill();
    }

    /** The same as {@link #kill}. */
    @Override
    public void close() {
        kill();
    }

    private static Path currentJavaHome() {
        return Path.of(System.getProperty("java.home"));
    }
}
