package dev.baton.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A child process that ends with this JVM, and whose output can be awaited line by line. */
final class OwnedProcess {

    static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final int UNREAD_LINES = 1_000_000;
    private static final int RECENT_LINES = 200;

    private final String name;
    private final String killSignal;
    private final Process process;
    private final Deque<String> unread = new ArrayDeque<>();
    private final Deque<String> recent = new ArrayDeque<>();
    private boolean outputEnded;

    OwnedProcess(String name, ProcessBuilder builder, String killSignal) {
        this.name = name;
        this.killSignal = killSignal;
        process = Unchecked.get(builder.redirectErrorStream(true)::start);
        Tether tether = new Tether("kill -" + killSignal + " \"$1\"", Long.toString(process.pid()));
        var unused = process.onExit().thenRun(tether::cancel);
        Thread reader = new Thread(this::readOutput, "test-output-" + process.pid());
        reader.setDaemon(true);
        reader.start();
    }

    /** Starts a server and waits for the log line that says it listens. */
    static OwnedProcess server(String name, ProcessBuilder builder, String killSignal, String readyPattern) {
        OwnedProcess server = new OwnedProcess(name, builder, killSignal);
        try {
            server.awaitLine("that it is ready", Pattern.compile(readyPattern).asPredicate(), PATIENCE);
            return server;
        } catch (RuntimeException e) {
            server.kill();
            throw e;
        }
    }

    long pid() {
        return process.pid();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    void send(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw failure("takes no more input (" + e.getMessage() + ")");
        }
    }

    /** Consumes output up to and including the first line that matches. */
    synchronized String awaitLine(String description, Predicate<String> wanted, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (true) {
            String line = unread.poll();
            long left = deadline - System.nanoTime();
            if (line != null) {
                if (wanted.test(line)) {
                    return line;
                }
            } else if (outputEnded) {
                throw failure("ended before it printed " + description);
            } else if (left <= 0) {
                throw failure("did not print " + description + " within " + timeout.toMillis() + " ms");
            } else {
                Unchecked.run(() -> TimeUnit.NANOSECONDS.timedWait(this, left));
            }
        }
    }

    int awaitExit() {
        if (!Unchecked.get(() -> process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))) {
            throw failure("did not exit within " + PATIENCE.toSeconds() + " s");
        }
        return process.exitValue();
    }

    synchronized String output() {
        return String.join("\n", recent);
    }

    IllegalStateException failure(String what) {
        return new IllegalStateException(name + " " + what + ". Its last output:\n" + output());
    }

    void signal(String signal) {
        if (!trySignal(signal)) {
            throw failure("is not running");
        }
    }

    /** Returns once the process is gone, even on an interrupted thread. */
    void kill() {
        trySignal(killSignal);
        process.onExit().join();
    }

    private boolean trySignal(String signal) {
        ProcessBuilder kill = new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid());
        return process.isAlive() && Unchecked.get(kill::start).onExit().join().exitValue() == 0;
    }

    private void readOutput() {
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                remember(line);
            }
        } catch (IOException e) {
            remember("(output closed: " + e.getMessage() + ")");
        }
        synchronized (this) {
            outputEnded = true;
            notifyAll();
        }
    }

    private synchronized void remember(String line) {
        append(unread, line, UNREAD_LINES);
        append(recent, line, RECENT_LINES);
        notifyAll();
    }

    private static void append(Deque<String> lines, String line, int limit) {
        if (lines.size() == limit) {
            lines.remove();
        }
        lines.add(line);
    }
}
