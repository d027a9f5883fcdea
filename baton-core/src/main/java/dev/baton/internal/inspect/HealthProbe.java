package dev.baton.internal.inspect;

import static dev.baton.internal.inspect.Replies.text;
import static dev.baton.internal.inspect.Replies.words;

import dev.baton.LockInspector.Health;
import dev.baton.LockUnavailableException;
import dev.baton.internal.redis.Request;
import dev.baton.internal.redis.Script;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes as a lock would, since a replica, a full server or one that denies scripts still answers {@code PING}. */
record HealthProbe(Replies replies) {

    private static final Script SCRIPT = new Script("clock.lua", "inspect-health.lua");
    private static final Pattern POLICY = Pattern.compile("(?m)^maxmemory_policy:(\\S+)");
    private static final Pattern NO_LIMIT = Pattern.compile("(?m)^maxmemory:0$");

    Health run() {
        List<Integer> lanes = replies.link().firstLaneOfEachPrimary();
        try {
            if (!replies.toAll(lanes.stream().map(this::write).toList()).stream()
                    .allMatch(Request.Reply::replicated)) {
                return new Health("Redis's replicas did not acknowledge a write", null, false);
            }
        } catch (LockUnavailableException e) {
            return new Health(e.getMessage(), null, false);
        }
        try {
            return eviction(replies.toAll(lanes.stream()
                    .map(lane -> Request.command(lane, CommandType.INFO, words("memory")))
                    .toList()));
        } catch (LockUnavailableException denied) {
            return new Health(null, null, false);
        }
    }

    private Request write(int lane) {
        return Request.script(lane, SCRIPT, words(replies.link().keyspace().name(lane, "health")), List.of(), true);
    }

    /** Every lock has a TTL, so the {@code volatile-*} policies evict locks too. */
    private static Health eviction(List<Request.Reply> memories) {
        String policy = null;
        for (Request.Reply reply : memories) {
            String memory = text(reply.values().get(0));
            Matcher stated = POLICY.matcher(memory);
            if (stated.find()) {
                policy = stated.group(1);
                if (!policy.equals("noeviction") && !NO_LIMIT.matcher(memory).find()) {
                    return new Health(null, policy, true);
                }
            }
        }
        return new Health(null, policy, false);
    }
}
