package dev.baton.bench.soak;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.baton.bench.Labels;
import dev.baton.bench.soak.History.Injection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Judges a history. It knows nothing of any library's protocol. */
final class Checker {

    /** How long a name may go without a success, and a client after the last fault. */
    static final Duration PROGRESS_LIMIT = Duration.ofSeconds(20);

    enum Kind {
        TWO_HOLDERS(true),
        TOKEN_FELL(true),
        FENCED_UPDATE_LOST(true),
        STILL_HELD(true),
        NO_PROGRESS(true),
        /** Within a lease of Redis losing its data, no Redis lock can prevent this. */
        TWO_HOLDERS_AFTER_DATA_LOSS(false),
        /** The earlier of two such holders may also be the later to enter. */
        TOKEN_FELL_AFTER_DATA_LOSS(false),
        /** What the fence is for. */
        UNFENCED_UPDATE_LOST(false);

        final boolean violation;

        Kind(boolean violation) {
            this.violation = violation;
        }
    }

    record Finding(Kind kind, String evidence) {}

    private final History history;
    private final List<Injection> dataLosses;
    private final List<Finding> findings = new ArrayList<>();

    private Checker(History history) {
        this.history = history;
        this.dataLosses = history.faults().stream()
                .filter(injection -> injection.fault().losesData())
                .toList();
    }

    static List<Finding> check(History history) {
        Checker checker = new Checker(history);
        List<Hold> holds =
                history.holds().stream().sorted(comparingLong(Hold::entered)).toList();
        holds.stream().collect(groupingBy(Hold::name)).forEach(checker::checkName);
        // A burst's names are too many for each to be tried often, so they count as one.
        holds.stream()
                .collect(groupingBy(hold -> hold.work() == Work.BURST ? "any name of a burst" : hold.name()))
                .forEach(checker::checkProgress);
        checker.checkClientsResumed();
        history.hanging()
                .forEach(work -> checker.found(Kind.NO_PROGRESS, "a call of " + work + " work never returned"));
        history.stillHeld().forEach(name -> checker.found(Kind.STILL_HELD, name));
        return checker.findings;
    }

    private void checkName(String name, List<Hold> holds) {
        List<Hold> valid = holds.stream().filter(Hold::wasValid).toList();
        if (!valid.isEmpty()) {
            checkExclusion(valid);
            checkTokens(valid);
        }
        checkUpdates(name, holds);
    }

    private void checkExclusion(List<Hold> holds) {
        Hold lastToLeave = holds.get(0);
        for (Hold hold : holds.subList(1, holds.size())) {
            if (hold.entered() < lastToLeave.validUntil()) {
                // An overlap that began after a loss of data must still end within a lease of it.
                boolean excused = followsDataLoss(hold.entered())
                        && followsDataLoss(Math.min(hold.validUntil(), lastToLeave.validUntil()));
                found(excused ? Kind.TWO_HOLDERS_AFTER_DATA_LOSS : Kind.TWO_HOLDERS, both(lastToLeave, hold));
            }
            if (hold.validUntil() > lastToLeave.validUntil()) {
                lastToLeave = hold;
            }
        }
    }

    /** A counter that starts again is one finding, rather than one for each token until it has caught up. */
    private void checkTokens(List<Hold> holds) {
        Hold highest = holds.get(0);
        for (Hold hold : holds.subList(1, holds.size())) {
            if (hold.token() > highest.token()) {
                highest = hold;
            } else if (followsDataLoss(hold.entered())) {
                found(Kind.TOKEN_FELL_AFTER_DATA_LOSS, both(highest, hold));
            } else {
                found(Kind.TOKEN_FELL, both(highest, hold));
                highest = hold;
            }
        }
    }

    /** Every update adds one, so a value that is written twice, or exceeds the final one, was overwritten. */
    private void checkUpdates(String name, List<Hold> holds) {
        long last = history.rows().getOrDefault(name, 0L);
        Set<Long> written = new HashSet<>();
        for (Hold hold : holds) {
            if (hold.wrote() && (!written.add(hold.written()) || hold.written() > last)) {
                found(hold.work() == Work.FENCED ? Kind.FENCED_UPDATE_LOST : Kind.UNFENCED_UPDATE_LOST, hold.toLine());
            }
        }
    }

    private void checkProgress(String name, List<Hold> holds) {
        long previous = history.start();
        for (Hold hold : holds) {
            if (hold.succeeded()) {
                checkGap(name, previous, hold.entered());
                previous = hold.entered();
            }
        }
        checkGap(name, previous, history.calm());
    }

    private void checkGap(String name, long from, long until) {
        if (until - from > PROGRESS_LIMIT.toNanos()) {
            found(Kind.NO_PROGRESS, "nobody succeeded on " + name + " from " + from + " to " + until);
        }
    }

    private void checkClientsResumed() {
        Set<String> resumed = history.holds().stream()
                .filter(hold -> hold.succeeded() && hold.entered() > history.calm())
                .map(hold -> activity(hold.client(), hold.work()))
                .collect(toSet());
        for (int client = 0; client < history.clients(); client++) {
            for (Work work : Work.values()) {
                if (!resumed.contains(activity(client, work))) {
                    found(Kind.NO_PROGRESS, activity(client, work) + " did not resume after the last fault");
                }
            }
        }
    }

    private boolean followsDataLoss(long time) {
        return dataLosses.stream()
                .anyMatch(loss -> loss.from() <= time && time <= loss.until() + Worker.LEASE.toNanos());
    }

    private void found(Kind kind, String evidence) {
        findings.add(new Finding(kind, evidence));
    }

    private static String activity(int client, Work work) {
        return "the " + Labels.of(work) + " work of client " + client;
    }

    private static String both(Hold earlier, Hold later) {
        return earlier.toLine() + ", then " + later.toLine();
    }
}
