package dev.baton.bench;

import static dev.baton.bench.Metric.RATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.bench.locks.LockLoad;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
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

    @ParameterizedTest
    @CsvSource({
        "nothing, no suite 'nothing'",
        "-wnothing, Choose from job",
        "-cnothing, no contender 'nothing'",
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

    private static Suite suite(List<Contender> contenders, Target... targets) {
        return new Suite("sample", List.of(new Workload("job", "a job", contenders)), List.of(targets));
    }

    private int run(Suite suite, String... args) {
        return Bench.run(List.of(suite), new PrintWriter(out, true), new PrintWriter(err, true), args);
    }
}
