package dev.baton.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.soak.Checker.Finding;
import dev.baton.bench.soak.Checker.Kind;
import dev.baton.bench.soak.History.Injection;
import dev.baton.bench.soak.Schedule.Step;
import dev.baton.test.DatabaseServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Short runs of the real soak. A failing one leaves its history in its temporary folder. */
@Execution(ExecutionMode.CONCURRENT)
class SoakTest {

    private static DatabaseServer database;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @BeforeAll
    static void startDatabase() {
        database = DatabaseServer.mariaDb();
    }

    @AfterAll
    static void stopDatabase() {
        if (database != null) {
            database.close();
        }
    }

    @Test
    void batonKeepsItsPromisesOnAClusterUnderFaults() throws IOException {
        List<Fault> faults = Stream.of(Fault.values())
                .filter(fault -> fault.strikesClient() || fault == Fault.CRASH || fault == Fault.MIGRATE)
                .toList();

        History history = run(Topology.CLUSTER, Schedule.of(1, Duration.ofSeconds(9), 2, faults), null);

        assertThat(violations(history)).as("in %s", folder).isEmpty();
        assertThat(history.faults()).map(Injection::victim).contains("redis", "client-0", "client-1");
    }

    @Test
    void aReleaseWithoutAnOwnerCheckIsCaught() throws IOException {
        assertCaught(Defect.NO_OWNER_CHECK, Fault.PAUSE, Kind.TWO_HOLDERS);
    }

    @Test
    void aDeadlineCountedFromTheReplyIsCaught() throws IOException {
        assertCaught(Defect.DEADLINE_FROM_REPLY, Fault.PAUSE, Kind.TWO_HOLDERS);
    }

    @Test
    void aMissingFenceIsCaught() throws IOException {
        assertCaught(Defect.FENCE_OFF, Fault.PAUSE_AT_COMMIT, Kind.FENCED_UPDATE_LOST);
    }

    @Test
    void aMistypedOptionIsAnsweredWithTheChoices() {
        StringWriter err = new StringWriter();

        int status = new Soak(new PrintWriter(new StringWriter()), new PrintWriter(err, true))
                .execute("-t", "Single,clutser");

        assertThat(status).isEqualTo(2);
        assertThat(err.toString()).contains("'clutser' is none of single, sentinel, cluster");
    }

    /** Strikes one of two clients past its lease. A fault can miss the defect by chance, so longer runs may follow. */
    private void assertCaught(Defect defect, Fault fault, Kind awaited) throws IOException {
        List<Kind> found = List.of();
        for (int strikes = 3; strikes <= 12 && !found.contains(awaited); strikes *= 2) {
            List<Step> steps = IntStream.range(0, strikes)
                    .mapToObj(strike -> new Step(strike * 2500L, fault, 1700, 0))
                    .toList();
            Schedule schedule = new Schedule(Duration.ofMillis(strikes * 2500L), List.of(steps, List.of()), List.of());
            found = violations(run(Topology.SINGLE, schedule, defect)).stream()
                    .map(Finding::kind)
                    .toList();
        }
        assertThat(found).contains(awaited);
    }

    private History run(Topology topology, Schedule schedule, Defect defect) throws IOException {
        Plan plan = new Plan(Locks.Library.BATON, topology, schedule, 30, defect);
        return Run.perform(plan, database, Files.createTempDirectory(folder, plan.label()));
    }

    private static List<Finding> violations(History history) {
        return Checker.check(history).stream()
                .filter(finding -> finding.kind().violation)
                .toList();
    }
}
