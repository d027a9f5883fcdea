package dev.baton.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.soak.Checker.Finding;
import dev.baton.bench.soak.Checker.Kind;
import dev.baton.bench.soak.History.Injection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Histories written out by hand. Times are in milliseconds, and the lease is 1,000. */
class CheckerTest {

    private static final long MILLI = 1_000_000;

    private final List<Hold> holds = new ArrayList<>();
    private final List<Injection> faults = new ArrayList<>();
    private final Map<String, Long> rows = new HashMap<>();
    private final List<String> stillHeld = new ArrayList<>();
    private final List<String> hanging = new ArrayList<>();
    private long calm = 10_000;
    private int clients = 1;

    @Test
    void holdersInTurnWithRisingTokensPass() {
        held(1, 0, 10);
        held(2, 10, 20);

        assertThat(findings()).isEmpty();
    }

    @Test
    void eachHolderInsideALongHoldIsFound() {
        held(1, 0, 100);
        held(2, 10, 20);
        held(3, 30, 40);

        assertThat(findings()).containsExactly(Kind.TWO_HOLDERS, Kind.TWO_HOLDERS);
    }

    @Test
    void aHolderThatKnewItWasLateIsNoRival() {
        held(2, 0, 100);
        holds.add(new Hold(0, Work.LONG, "name", 1, 50 * MILLI, Hold.NONE, Hold.NONE));

        assertThat(findings()).isEmpty();
    }

    @Test
    void lostDataExcusesTwoHoldersForOneLeaseOnly() {
        fault(Fault.FLUSH, 100, 110);
        held(1, 0, 2000);
        held(2, 50, 150);
        held(3, 200, 300);
        held(4, 1000, 1200);

        assertThat(findings()).containsExactly(Kind.TWO_HOLDERS, Kind.TWO_HOLDERS_AFTER_DATA_LOSS, Kind.TWO_HOLDERS);
    }

    @Test
    void aFailoverExcusesNothing() {
        fault(Fault.CRASH, 0, 500);
        held(1, 0, 300);
        held(2, 200, 400);

        assertThat(findings()).containsExactly(Kind.TWO_HOLDERS);
    }

    @Test
    void aTokenThatRepeatsIsFound() {
        held(7, 0, 10);
        held(7, 20, 30);

        assertThat(findings()).containsExactly(Kind.TOKEN_FELL);
    }

    @Test
    void aCounterThatStaysLowAfterLostDataIsOneViolation() {
        held(50, 0, 10);
        fault(Fault.RESTART, 100, 110);
        held(1, 200, 210);
        held(2, 2000, 2010);
        held(3, 2020, 2030);

        assertThat(findings()).containsExactly(Kind.TOKEN_FELL_AFTER_DATA_LOSS, Kind.TOKEN_FELL);
    }

    @Test
    void overwrittenUpdatesAreViolationsOnlyUnderTheFenceAndWhateverTheFault() {
        fault(Fault.FLUSH, 0, 100);
        wrote(Work.FENCED, 2, 1, 2, 2, 3);
        wrote(Work.UNFENCED, 1, 1, 1);

        assertThat(findings())
                .containsExactlyInAnyOrder(Kind.FENCED_UPDATE_LOST, Kind.FENCED_UPDATE_LOST, Kind.UNFENCED_UPDATE_LOST);
    }

    @Test
    void updatesThatWereNeverAcknowledgedMayStand() {
        wrote(Work.FENCED, 4, 1, 3);

        assertThat(findings()).isEmpty();
    }

    @Test
    void aStuckNameAStuckClientAndALockLeftHeldAreFound() {
        held(1, 0, 10);
        held(2, 21_000, 21_010);
        stillHeld.add("name");
        calm = 22_000;
        assertThat(Checker.check(history()))
                .filteredOn(finding -> finding.evidence().matches("(.* on )?name\\b.*"))
                .map(Finding::kind)
                .containsExactly(Kind.NO_PROGRESS, Kind.STILL_HELD);

        clients = 2;
        assertThat(Checker.check(history()))
                .filteredOn(finding -> finding.evidence().endsWith("client 1 did not resume after the last fault"))
                .hasSize(Work.values().length);
    }

    @Test
    void aCallThatNeverReturnedIsFound() {
        hanging.add("hot");

        assertThat(findings()).containsExactly(Kind.NO_PROGRESS);
    }

    @Test
    void aRecordedHistoryReadsBackWithoutALineThatAKillCutShort(@TempDir Path folder) throws IOException {
        Hold hold = new Hold(2, Work.FENCED, "fenced-1", 9, -5, 6, Hold.NONE);
        new History.Recorder(folder).record(List.of(hold));
        Files.writeString(folder.resolve("holds-killed.txt"), "1 HOT hot-0 12");

        assertThat(History.readHolds(folder)).containsExactly(hold);
    }

    private void held(long token, long from, long until) {
        holds.add(new Hold(0, Work.LONG, "name", token, from * MILLI, until * MILLI, Hold.NONE));
    }

    private void wrote(Work work, long finalValue, long... values) {
        rows.put(work.name(), finalValue);
        for (int i = 0; i < values.length; i++) {
            holds.add(new Hold(0, work, work.name(), i, i, i, values[i]));
        }
    }

    private void fault(Fault fault, long from, long until) {
        faults.add(new Injection(fault, "redis", from * MILLI, until * MILLI));
    }

    private List<Kind> findings() {
        return Checker.check(history()).stream().map(Finding::kind).toList();
    }

    /** Adds a success of client 0 at every kind of work after the last fault. */
    private History history() {
        List<Hold> all = new ArrayList<>(holds);
        Map<String, Long> amounts = new HashMap<>(rows);
        for (Work work : Work.values()) {
            all.add(new Hold(0, work, "last-" + work, 1, calm * MILLI + 1, calm * MILLI + 2, 1));
            amounts.put("last-" + work, 1L);
        }
        return new History(clients, 0, calm * MILLI, all, faults, amounts, hanging, stillHeld);
    }
}
