package dev.baton.internal.redis;

import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.sentinel.RedisSentinelAsyncCommandsImpl;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Asks every sentinel, and follows the one with the highest configuration epoch. Replicas count as gone only when most
 * sentinels say so: one that is cut off together with an old primary must not talk it out of acknowledgement.
 */
final class SentinelDiscovery implements Discovery {

    /** How long the other sentinels get once one has answered. */
    private static final long STRAGGLER_MILLIS = 200;

    private final RedisURI uri;
    private final List<Redial<StatefulRedisConnection<String, String>>> sentinels;
    private @Nullable View followed;

    private record View(long epoch, String host, int port, boolean hasReplicas) {
        boolean namesSamePrimary(View other) {
            return host.equals(other.host) && port == other.port;
        }
    }

    SentinelDiscovery(Dialer dialer, RedisURI uri) {
        this.uri = uri;
        this.sentinels = uri.getSentinels().stream().map(dialer::sentinel).toList();
    }

    @Override
    public CompletableFuture<List<Primary>> discover() {
        List<CompletableFuture<View>> answers =
                sentinels.stream().map(this::ask).toList();
        CompletableFuture<@Nullable Void> enough = new CompletableFuture<>();
        for (CompletableFuture<View> answer : answers) {
            var unused = answer.thenRun(() -> {
                var unusedTimeout = enough.completeOnTimeout(null, STRAGGLER_MILLIS, TimeUnit.MILLISECONDS);
            });
        }
        CompletableFuture<Void> all = CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new));
        var unused = all.whenComplete((done, failure) -> {
            if (failure != null && answers.stream().allMatch(CompletableFuture::isCompletedExceptionally)) {
                enough.completeExceptionally(failure);
            } else {
                enough.complete(null);
            }
        });
        return enough.thenApply(done -> choose(answers));
    }

    private List<Primary> choose(List<CompletableFuture<View>> answers) {
        List<View> views = answers.stream()
                .filter(answer -> answer.isDone() && !answer.isCompletedExceptionally())
                .map(CompletableFuture::join)
                .toList();
        View newest = Collections.max(views, Comparator.comparingLong(View::epoch));
        // Only a majority may take us back to an older epoch, as after the sentinels were set up anew.
        View primary =
                followed != null && followed.epoch > newest.epoch && !isMajority(views.size()) ? followed : newest;
        followed = primary;
        long seeNoReplica = views.stream()
                .filter(view -> view.namesSamePrimary(primary) && !view.hasReplicas)
                .count();
        return Collections.nCopies(
                Keyspace.LANES, new Primary(Dialer.at(uri, primary.host, primary.port), !isMajority(seeNoReplica)));
    }

    private boolean isMajority(long count) {
        return count > sentinels.size() / 2;
    }

    private CompletableFuture<View> ask(Redial<StatefulRedisConnection<String, String>> sentinel) {
        String name = uri.getSentinelMasterId();
        return sentinel.get().thenCompose(connection -> {
            var commands = new RedisSentinelAsyncCommandsImpl<>(connection, StringCodec.UTF8);
            return commands.master(name).thenCombine(commands.replicas(name), SentinelDiscovery::view);
        });
    }

    private static View view(Map<String, String> primary, List<Map<String, String>> replicas) {
        // While a failover finishes, its leader already has the new epoch but lists the new primary as promoted.
        Map<String, String> current = replicas.stream()
                .filter(replica -> field(replica, "flags").contains("promoted")
                        && field(primary, "flags").contains("failover_in_progress")
                        && "reconf_slaves".equals(primary.get("failover-state")))
                .findFirst()
                .orElse(primary);
        return new View(
                Long.parseLong(field(primary, "config-epoch")),
                field(current, "ip"),
                Integer.parseInt(field(current, "port")),
                replicas.stream().anyMatch(replica -> !replica.equals(current) && isUp(replica)));
    }

    /**
     * A dead former primary is listed as a replica long before it is marked down, but has reported no primary. One that
     * is back cannot acknowledge until its first sync ends, which may take minutes, and reports a negative down time.
     * A replica whose link broke later still counts: it may be promoted while its primary is only cut off.
     */
    private static boolean isUp(Map<String, String> replica) {
        return !field(replica, "flags").contains("s_down")
                && !field(replica, "master-port").equals("0")
                && !field(replica, "master-link-down-time").startsWith("-");
    }

    private static String field(Map<String, String> server, String name) {
        return Objects.requireNonNull(server.get(name), name);
    }
}
