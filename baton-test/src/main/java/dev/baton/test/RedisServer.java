package dev.baton.test;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A real Redis on a free loopback port, in a temporary folder, with no persistence. It never outlives this JVM.
 *
 * <p>The program is the one named by the system property {@code baton.test.redis} or the environment variable {@code
 * BATON_TEST_REDIS} (a path, or {@code bundled}); else {@code redis-server} or {@code valkey-server} from the PATH;
 * else a bundled Redis 6.2.
 */
public final class RedisServer implements AutoCloseable {

    private final TempFolder folder;
    private final int port;
    private final List<String> commandLine = new ArrayList<>();
    private final RedisConsole console;
    private volatile OwnedProcess process;
    private volatile boolean paused;

    private RedisServer(TempFolder folder, int port, List<String> config, List<String> extraArgs) {
        this.folder = folder;
        this.port = port;
        Path file = folder.write("redis.conf", String.join("\n", config) + "\n");
        commandLine.addAll(List.of(RedisBinary.choose().toString(), file.toString()));
        commandLine.addAll(List.of("--port", Integer.toString(port), "--bind", Ports.HOST, "--save", ""));
        commandLine.addAll(extraArgs);
        // Readiness is read from the log: a connection could reach some other server that took the port.
        commandLine.addAll(List.of("--loglevel", "notice", "--logfile", ""));
        process = launch();
        int password = extraArgs.indexOf("--requirepass") + 1;
        console = new RedisConsole(port, password == 0 ? null : extraArgs.get(password));
    }

    /**
     * Starts a server and waits until it accepts connections.
     *
     * @param extraArgs for its command line, such as {@code "--maxmemory", "2mb"}
     * @throws IllegalStateException with the server's output, if it does not start
     */
    public static RedisServer start(String... extraArgs) {
        return startWithConfig(List.of(), extraArgs);
    }

    /** Like {@link #start}, with the lines of a configuration file, which {@code --sentinel} needs. */
    public static RedisServer startWithConfig(List<String> config, String... extraArgs) {
        TempFolder folder = new TempFolder("redis");
        try {
            return Ports.startOnFree(port -> new RedisServer(folder, port, config, List.of(extraArgs)));
        } catch (RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    /** Returns {@code redis://127.0.0.1:<port>}, without credentials. */
    public String uri() {
        return "redis://" + Ports.HOST + ":" + port;
    }

    public int port() {
        return port;
    }

    /**
     * Sends a command as the default user, with the password of {@code --requirepass} if one was given. The connection
     * stays open, so {@code CLIENT LIST} shows it.
     *
     * @return the reply; the elements of an array one per line; nil as the empty string
     * @throws io.lettuce.core.RedisException on an error reply, or no reply within 10 s
     */
    public String command(String... args) {
        return String.join("\n", console.send(args));
    }

    /** Returns the sorted keys of database 0 that match a glob pattern. */
    public List<String> keys(String pattern) {
        return console.send("KEYS", pattern).stream().sorted().toList();
    }

    /** Deletes every key. Connections stay open. */
    public void flush() {
        command("FLUSHALL");
    }

    /**
     * Drops one Baton lock, as a failover or an eviction would. Others can take it at once. Its holder finds out at its
     * next verification, commit or renewal.
     *
     * @param name in full, such as {@code "order:42"}
     * @throws IllegalStateException if nobody holds a lock of that name in database 0
     */
    public void loseLock(String name) {
        Pattern lockKey = Pattern.compile("[^{]+:\\{\\d+}:lock:(.*)", Pattern.DOTALL);
        List<String> held = new ArrayList<>();
        for (String key : keys("*:{*}:lock:*")) {
            Matcher lock = lockKey.matcher(key);
            if (lock.matches()) {
                if (lock.group(1).equals(name) && command("DEL", key).equals("1")) {
                    return;
                }
                held.add(lock.group(1));
            }
        }
        throw new IllegalStateException("Nobody holds the lock '" + name + "'. Some that are held: "
                + held.stream().limit(10).toList());
    }

    /** Freezes the process: connections stay open and get no answer. */
    public void pause() {
        paused = true;
        process.signal("STOP");
    }

    public void resume() {
        process.signal("CONT");
        paused = false;
    }

    /** Kills the process, as a crash would. */
    public synchronized void stop() {
        process.kill();
        paused = false;
        console.disconnect();
    }

    /** Kills the process if it runs, and starts it on the same port with no data. Sentinel and cluster state stays. */
    public synchronized void restart() {
        stop();
        // Replication writes a snapshot even with persistence off.
        Unchecked.run(() -> Files.deleteIfExists(folder.path().resolve("dump.rdb")));
        process = launch();
    }

    /** Tells whether the process exists, paused or not. */
    public boolean isRunning() {
        return process.isAlive();
    }

    /** Returns the last 200 lines of the server's log. */
    public String log() {
        return process.output();
    }

    /** Kills the server and deletes its folder. Closing again does nothing. */
    @Override
    public synchronized void close() {
        stop();
        folder.close();
    }

    boolean answers() {
        return isRunning() && !paused;
    }

    private OwnedProcess launch() {
        ProcessBuilder builder =
                new ProcessBuilder(commandLine).directory(folder.path().toFile());
        return OwnedProcess.server("Redis", builder, "KILL", "Ready to accept connections|Sentinel ID is");
    }
}
