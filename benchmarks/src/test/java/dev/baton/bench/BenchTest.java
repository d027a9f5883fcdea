package dev.baton.bench;

import static dev.baton.bench.Metric.RATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.bench.locks.LockLoad;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.concurrent.CompletableFuture;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchTest {

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final List<String> events = new ArrayList<>();

    @Test
    void interleavesRepeatsAndJudgesRatiosOfMedians() {
        Suite suite = suite(
                List.of(scripted("a", 9000, 3000, 4000), scripted("b", 1000, 2000, 500)),
                Target.of("job", RATE, "a").over("b").atLeast(4),
                Target.of("job", RATE, "a").over("b").atLeast(4.1),
                Target.of("job", RATE, "b").atMost(999));

        assertThat(run(suite, "--warmup=0")).isZero();

        assertThat(events).containsExactly("a", "b", "b", "a", "a", "b", "closed b", "closed a");
        assertThat(out.toString())
                .contains("| 4,000 (3,000 to 9,000) |")
                .contains("| a over b | at least 4x | 4x | met † |")
                .contains("| a over b | at least 4.1x | 4x | **missed** † |")
                .contains("| b | at most 999 | 1,000 | **missed** † |");
    }

    @Test
    void warmsUpUntilTheCompilerStaysQuietAndMarksThoseThatNeverSettle() {
        PrimitiveIterator.OfDouble compiling =
                Arrays.stream(new double[] {1, 0, 1, 0, 0, 0, 0}).iterator();
        Contender settles =
                new Contender("settles", resources -> duration -> Sample.of(Metric.COMPILING, compiling.nextDouble()));
        Contender restless = new Contender("restless", resources -> duration -> Sample.of(Metric.COMPILING, 1));

        assertThat(run(suite(List.of(settles, restless)), "--warmup=10", "-r1")).isZero();

        assertThat(err.toString()).contains("settles: warmed up for 3000 ms", "restless: warmed up for 10000 ms");
        assertThat(out.toString()).contains("| settles |", "| restless † |");
    }

    @Test
    void lockThatDoesNothingFailsTheRunAndMeetsNoTarget() {
        LockLoad load = new LockLoad("job", "", 2, 4, 1, 1, LockLoad.HOT.claims());
        Contender noLock = new Contender("no-lock", resources -> load.inThisJvm(() -> claim -> () -> {}));
        Suite suite = suite(
                List.of(noLock, scripted("b", 1)),
                Target.of("job", RATE, "no-lock").over("b").atLeast(1));

        assertThat(run(suite, "--warmup=0", "-r1", "-s10")).isEqualTo(1);

        assertThat(out.toString()).contains("no-lock FAILED", "Exclusion broken", "| - | **missed**");
    }

    @Test
    void failedFutureFailsTheRun() {
        Contender broken = new Contender(
                "broken",
                resources -> Load.ofFutures(
                        2, caller -> CompletableFuture.failedFuture(new IllegalStateException("no luck"))));

        assertThat(run(suite(List.of(broken)))).isEqualTo(1);
        assertThat(out.toString()).contains("no luck");
    }

    @Test
    void runsOnlyChosenContendersAndLeavesOutTheirAbsentPeersTargets() {
        Suite suite = suite(
                List.of(scripted("a", 1), scripted("b", 1)),
                Target.of("job", RATE, "a").over("b").atLeast(1));

        assertThat(run(suite, "SAMPLE", "-c", " A", "--warmup=0", "-r1")).isZero();

        assertThat(events).containsExactly("a", "closed a");
        assertThat(out.toString()).doesNotContain("Target");
    }

    @Test
    void ratioIsOverTheFastestPeerThatFinishedAndChartsTheSameFromSavedOutput(@TempDir Path folder) throws Exception {
        Contender givesUp = new Contender("gives-up", Contender.Role.PEER, resources -> duration -> {
            throw new IllegalStateException("too many waiters");
        });
        Suite suite = suite(List.of(
                playing(Contender.Role.BATON, scripted("a", 3000)),
                playing(Contender.Role.PEER, scripted("slow", 1000)),
                playing(Contender.Role.PEER, scripted("<fast>", 4000)),
                scripted("limit", 9000),
                givesUp));
        Path fresh = folder.resolve("fresh.svg");
        Path again = folder.resolve("again.svg");

        assertThat(run(suite, "--warmup=0", "-r1", "--chart=" + fresh)).isZero();
        Path saved = Files.writeString(folder.resolve("run.md"), out.toString());
        assertThat(run(suite, "--from=" + saved, "--chart=" + again)).isZero();

        assertThat(out.toString()).contains("| job | 3,000 | <fast> | 4,000 | **0.75x** † |", "too many waiters");
        assertThat(again).hasSameTextualContentAs(fresh);
        var svg = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(fresh.toFile());
        assertThat(svg.getDocumentElement().getTextContent()).contains("job", "0.75x <fast>");
    }

    @Test
    void workloadsAreChosenByAPartOfTheirNameAndTheRareOnesOnlyInFull() {
        Suite suite = new Suite(
                "sample",
                List.of(
                        new Workload("x/one", "", List.of(scripted("x1", 1, 1))),
                        new Workload("y/one", "", List.of(scripted("y1", 1))),
                        new Workload("x/two", "", List.of(scripted("x2", 1)), "x", false)),
                List.of());

        run(suite, "--warmup=0", "-r1", "-wx");
        run(suite, "--warmup=0", "-r1", "-wx/two");
        run(suite, "--warmup=0", "-r1");

        assertThat(events).filteredOn(event -> !event.startsWith("closed")).containsExactly("x1", "x2", "x1", "y1");
    }

    @ParameterizedTest
    @CsvSource({
        "nothing, no suite 'nothing'",
        "-wnothing, Choose from job",
        "-cnothing, no contender 'nothing'",
        "--from=run.md, needs --chart",
        "--chart=nowhere/chart.svg, no folder",
        "-s0, --seconds",
        "-r0, --repeats",
        "--warmup=-1, --warmup",
        "--targets-only, No target"
    })
    void badArgumentIsNamedAndNothingRuns(String argument, String message) {
        assertThat(run(suite(List.of(scripted("a", 1))), argument)).isEqualTo(2);
        assertThat(err.toString().lines().findFirst().orElseThrow()).contains(message);
        assertThat(events).isEmpty();
    }

    @Test
    void targetMustNameARow() {
        assertThatThrownBy(() -> suite(
                        List.of(scripted("a")),
                        Target.of("job", RATE, "a").over("typo").atLeast(1)))
                .hasMessageContaining("typo");
    }

    private Contender scripted(String name, double... rates) {
        return new Contender(name, resources -> {
            resources.onClose(() -> events.add("closed " + name));
            PrimitiveIterator.OfDouble next = Arrays.stream(rates).iterator();
            return duration -> {
                events.add(name);
                return Sample.of(RATE, next.nextDouble());
            };
        });
    }

    private static Contender playing(Contender.Role role, Contender contender) {
        return new Contender(contender.name(), role, contender.setup());
    }

    private static Suite suite(List<Contender> contenders, Target... targets) {
        return new Suite("sample", List.of(new Workload("job", "a job", contenders)), List.of(targets));
    }

    private int run(Suite suite, String... args) {
        return new Bench(List.of(suite), new PrintWriter(out, true), new PrintWriter(err, true)).execute(args);
    }
}
