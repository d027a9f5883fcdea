package dev.baton.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.test.RedisServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Runs the real lock script on a real Redis, behind {@code fake-clock.lua}. */
final class ScriptDriver {

    static final long LEASE = 10_000;
    static final long WAITER_LIFE = 2000;
    static final String LANE = "baton:{18}:";

    /** One operation, as {@code lock-batch.lua} describes it. {@code first} is a kind or a token. */
    record Step(String name, String operation, String id, String first, String second) {}

    /** What a batch answered and published, and the names that have a key afterwards. */
    record Result(List<String> replies, List<String> pushes, List<String> keys) {}

    private final RedisServer redis;
    private final String sha;

    ScriptDriver(RedisServer redis) {
        this.redis = redis;
        String script = LockProtocol.SCRIPT_FILES.stream()
                .map(file -> read("/dev/baton/scripts/" + file))
                .collect(Collectors.joining());
        sha = redis.command("SCRIPT", "LOAD", read("fake-clock.lua") + "return report(function()\n" + script + "end)");
    }

    /** Runs a batch at this time in ms, which is also its beat. */
    Result run(long now, long stall, List<Step> batch) {
        List<String> command = new ArrayList<>(List.of("EVALSHA", sha, "" + (batch.size() + 1)));
        batch.forEach(step -> command.add(LANE + "lock:" + step.name()));
        command.add(LANE + "token");
        command.addAll(List.of("" + batch.size(), "" + now, "0", "" + LEASE, "" + WAITER_LIFE, "", "0"));
        for (Step step : batch) {
            command.addAll(List.of(step.operation(), step.id()));
            if (!step.operation().equals("release")) {
                command.addAll(List.of(step.first(), step.second()));
            }
        }
        command.addAll(List.of("" + now, "" + stall));
        String report = redis.command(command.toArray(String[]::new));
        return new Result(
                linesAfter("reply ", report),
                linesAfter("push " + LANE + "grants:", report),
                linesAfter("key " + LANE + "lock:", report));
    }

    private static List<String> linesAfter(String prefix, String report) {
        return report.lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }

    private static String read(String resource) {
        try (InputStream in = ScriptDriver.class.getResourceAsStream(resource)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
