package dev.baton.bench.locks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.bench.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.springframework.core.io.ClassPathResource;
import redis.clients.jedis.Jedis;

/**
 * Baton's script, sent and read on the caller's own thread. It is for one thread, and neither waits nor renews: it
 * shows the most that a lone caller could gain from a blocking client.
 */
final class ScriptOnJedis implements LockClient {

    private static final List<String> FILES =
            List.of("clock", "lock-batch", "lock-plain", "push", "lock-store", "lock-model", "lock-steps");
    private static final List<String> ONE_OPERATION = List.of("1", "0", "0", "10000", "2000", "bench@host:1 ", "0");

    private final Jedis redis;
    private final String script;
    private long serial;

    ScriptOnJedis(String uri, Resources resources) {
        redis = resources.add(new Jedis(URI.create(uri)));
        StringBuilder source = new StringBuilder();
        try {
            for (String file : FILES) {
                source.append(new ClassPathResource("dev/baton/scripts/" + file + ".lua").getContentAsString(UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        script = redis.scriptLoad(source.toString());
    }

    @Override
    public Runnable lock(Claim claim) {
        List<String> keys = List.of("baton:{18}:lock:" + claim.name(), "baton:{18}:token");
        String id = "jedis-client" + HexFormat.of().toHexDigits(++serial, 12);
        Object token = run(keys, "try", id, "x", Thread.currentThread().getName());
        LockClient.requireAcquired(token instanceof Long);
        return () -> run(keys, "release", id);
    }

    private Object run(List<String> keys, String... operation) {
        List<String> arguments = new ArrayList<>(ONE_OPERATION);
        arguments.addAll(List.of(operation));
        return ((List<?>) redis.evalsha(script, keys, arguments)).get(1);
    }
}
