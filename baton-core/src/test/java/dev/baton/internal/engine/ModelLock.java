package dev.baton.internal.engine;

import static dev.baton.internal.engine.ScriptDriver.LEASE;
import static dev.baton.internal.engine.ScriptDriver.WAITER_LIFE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.internal.engine.ScriptDriver.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one name should do, as two plain lists. It checks each reply and push of the script. It does not predict tokens:
 * it learns each from its grant, and checks that they rise.
 */
final class ModelLock {

    static final class Entry {
        final String id;
        String kind;
        long deadline;
        long beat;
        long token;

        /** The highest token that this grant may pass on. */
        long lastToken;

        Entry(String id, String kind) {
            this.id = id;
            this.kind = kind;
        }
    }

    final List<Entry> holders = new ArrayList<>();
    final List<Entry> waiters = new ArrayList<>();

    /** Waiters that missed their heartbeat. The script drops them when it meets them, and counts them until then. */
    final Set<String> lapsed = new HashSet<>();

    private final List<Entry> newGrants = new ArrayList<>();
    private int permits;
    private String label;
    private long since;
    private long highestToken;
    private long now;

    boolean isIdle() {
        return holders.isEmpty() && waiters.isEmpty();
    }

    Entry find(String id) {
        return Stream.concat(holders.stream(), waiters.stream())
                .filter(entry -> entry.id.equals(id))
                .findFirst()
                .orElse(null);
    }

    void advanceTo(long time) {
        now = time;
        holders.removeIf(holder -> holder.deadline <= now);
        waiters.stream().filter(waiter -> waiter.deadline <= now).forEach(waiter -> lapsed.add(waiter.id));
        waiters.removeIf(waiter -> waiter.deadline <= now);
    }

    void loseData() {
        holders.clear();
        waiters.clear();
        lapsed.clear();
    }

    /** Applies the step, and checks the script's reply and the pushes that it should have made. Names what happened. */
    String apply(Step step, String reply, Queue<String> pushes) {
        Entry entry = find(step.id());
        return switch (step.operation()) {
            case "acquire", "try" -> acquire(step, entry, reply, pushes);
            case "release" -> release(entry, reply, pushes);
            default -> extend(step, entry, reply, pushes);
        };
    }

    /** A grant that its own batch released again was never used, so its token may come up again. */
    void checkNewTokens() {
        for (Entry grant : newGrants) {
            if (holders.contains(grant)) {
                assertThat(grant.token).as("token of %s", grant.id).isGreaterThan(highestToken);
                highestToken = grant.lastToken;
            }
        }
        newGrants.clear();
    }

    private String acquire(Step step, Entry known, String reply, Queue<String> pushes) {
        int asked = step.first().matches("\\d+") ? Integer.parseInt(step.first()) : 0;
        if (!isIdle() && asked != permits) {
            assertThat(reply).as("permits in use").isEqualTo("" + permits);
            return "conflict";
        }
        permits = asked;
        Entry entry = known != null ? known : new Entry(step.id(), step.first());
        if (!holders.contains(entry)) {
            entry.deadline = now + WAITER_LIFE;
            entry.beat = now;
        }
        handOff(pushes);
        if (known == null && waiters.isEmpty() && admits(entry)) {
            grant(entry, Long.parseLong(reply));
        } else if (known == null && step.operation().equals("acquire")) {
            waiters.add(entry);
        }
        if (holders.contains(entry)) {
            assertThat(reply).isEqualTo("" + entry.token);
            entry.deadline = now + LEASE;
            return known == null ? "granted" : "granted on asking again";
        }
        int others = waiters.size() - (waiters.contains(entry) ? 1 : 0);
        assertThat(reply).startsWith(label + "|" + (now - since) + "|");
        assertThat(Integer.parseInt(reply.substring(reply.lastIndexOf('|') + 1)))
                .as("other waiters")
                .isBetween(others, others + lapsed.size());
        return "busy";
    }

    private String release(Entry entry, String reply, Queue<String> pushes) {
        String outcome = holders.remove(entry) ? "released" : waiters.remove(entry) ? "withdrawn" : "nothing";
        assertThat(reply).isEqualTo("1");
        handOff(pushes);
        return outcome;
    }

    private String extend(Step step, Entry entry, String reply, Queue<String> pushes) {
        long token = Long.parseLong(step.first());
        if (!holders.contains(entry) || token < entry.token) {
            assertThat(reply).isEqualTo("0");
            return "gone";
        }
        assertThat(reply).isEqualTo("1");
        entry.token = token;
        entry.deadline = now + (step.operation().equals("linger") ? Long.parseLong(step.second()) : LEASE);
        label = holders.size() == 1 ? entry.id : label;
        if (step.operation().equals("downgrade")) {
            entry.kind = "s";
            handOff(pushes);
        }
        return "done";
    }

    private void handOff(Queue<String> pushes) {
        while (!waiters.isEmpty() && admits(waiters.get(0))) {
            Entry next = waiters.remove(0);
            String push = pushes.poll();
            assertThat(push)
                    .as("grant pushed to %s", next.id)
                    .matches(next.id.substring(0, 12) + " " + next.id.substring(12) + " \\d+ " + next.beat
                            + " (more|last)");
            grant(next, Long.parseLong(push.split(" ", -1)[2]));
        }
    }

    private boolean admits(Entry entry) {
        return switch (entry.kind) {
            case "x" -> holders.isEmpty();
            case "s" -> holders.stream().allMatch(holder -> holder.kind.equals("s"));
            default -> holders.size() < permits;
        };
    }

    private void grant(Entry entry, long token) {
        entry.token = token;
        entry.lastToken = token + (entry.kind.equals("x") ? LockProtocol.PASS_ROOM : 0);
        holders.add(entry);
        newGrants.add(entry);
        label = entry.id;
        since = now;
    }
}
