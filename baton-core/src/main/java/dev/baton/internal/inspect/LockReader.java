package dev.baton.internal.inspect;

import static dev.baton.internal.inspect.Replies.text;
import static dev.baton.internal.inspect.Replies.words;

import dev.baton.LockState;
import dev.baton.LockState.Holder;
import dev.baton.LockState.Mode;
import dev.baton.LockState.Origin;
import dev.baton.LockState.Waiter;
import dev.baton.internal.engine.NativeEngine;
import dev.baton.internal.redis.Keyspace;
import dev.baton.internal.redis.Request;
import dev.baton.internal.redis.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Java side of {@code inspect-lock.lua}. One call a lock keeps Redis's pauses short, and suits every topology. */
record LockReader(Replies replies, NativeEngine engine) {

    private static final int MOST_LISTED = 50;
    private static final Script SCRIPT = new Script("clock.lua", "lock-store.lua", "inspect-lock.lua");
    private static final Pattern LABEL = Pattern.compile("(.*?)@([^@ ]*):(\\d{1,18}) (.*)", Pattern.DOTALL);

    /** Leaves out the names that are idle by now. */
    List<LockState> read(List<String> names) {
        List<Request.Reply> found = replies.toAll(
                names.stream().map(name -> request(SCRIPT, name, MOST_LISTED)).toList());
        List<LockState> locks = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            if (!found.get(i).values().isEmpty()) {
                locks.add(state(names.get(i), found.get(i).values()));
            }
        }
        return locks;
    }

    Request request(Script script, String name, Object argument) {
        byte[] key = replies.link().keyspace().key(Keyspace.LOCK, name);
        return Request.script(Keyspace.laneOf(name), script, List.of(key), words(argument), false);
    }

    private LockState state(String name, List<?> reply) {
        List<Holder> holders = new ArrayList<>();
        for (Object each : (List<?>) reply.get(3)) {
            List<?> row = (List<?>) each;
            holders.add(new Holder(
                    origin(text(row.get(0))),
                    mode(row.get(1)),
                    number(row, 3),
                    Duration.ofMillis(number(row, 2)),
                    Duration.ofMillis(number(row, 4)),
                    number(row, 5) == 1));
        }
        List<Waiter> waiters = new ArrayList<>();
        for (Object each : (List<?>) reply.get(4)) {
            List<?> row = (List<?>) each;
            waiters.add(new Waiter(origin(text(row.get(0))), mode(row.get(1)), Duration.ofMillis(number(row, 2))));
        }
        List<NativeEngine.Follower> followers = engine.followers(name);
        followers.stream()
                .limit(MOST_LISTED - waiters.size())
                .forEach(each -> waiters.add(new Waiter(origin(each.label()), Mode.EXCLUSIVE, each.waited())));
        return new LockState(
                name,
                (int) number(reply, 0),
                (int) number(reply, 1),
                List.copyOf(holders),
                (int) number(reply, 2) + followers.size(),
                List.copyOf(waiters));
    }

    private static long number(List<?> row, int index) {
        return (Long) row.get(index);
    }

    private static Origin origin(String label) {
        Matcher parts = LABEL.matcher(label);
        return parts.matches()
                ? new Origin(parts.group(1), parts.group(2), Long.parseLong(parts.group(3)), parts.group(4))
                : new Origin("", "", 0, label);
    }

    private static Mode mode(Object stored) {
        return switch (text(stored)) {
            case "x" -> Mode.EXCLUSIVE;
            case "s" -> Mode.READ;
            default -> Mode.PERMIT;
        };
    }
}
