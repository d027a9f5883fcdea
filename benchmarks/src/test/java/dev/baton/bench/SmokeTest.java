package dev.baton.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.locks.HeldSuite;
import dev.baton.bench.ops.OpsSuite;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Runs real contenders for a moment, to see that they work and exclude. It judges no speed. */
@Execution(ExecutionMode.CONCURRENT)
class SmokeTest {

    @Test
    void batonAndEachPeersLibraryYieldARow() {
        assertThat(run(Bench.suites(), "lock", "-wsolo", "-cbaton,redisson,spring,setnx,two-pings,script-on-jedis"))
                .contains("| solo | spring", "| solo | setnx", "| solo | two-pings", "| solo | script-on-jedis")
                .contains("baton over redisson | at least");
    }

    @Test
    void everyLockKindYieldsARow() {
        assertThat(run(Bench.suites(), "kinds", "-cbaton-fair,baton-read-write,baton-all,baton-semaphore"))
                .contains("| fair |", "| read-mostly |", "| transfer |", "| semaphore |");
    }

    @Test
    void theLockMatrixYieldsRatiosForFuturesAndOverHttp() {
        assertThat(run(
                        Bench.suites(),
                        "lock-matrix",
                        "-wexclusive/async/threads-2,exclusive/http/threads-2",
                        "-cbaton,setnx"))
                .containsPattern("\\| exclusive/async/threads-2 \\| [\\d,.]+ \\| setnx \\|")
                .containsPattern("\\| exclusive/http/threads-2 \\| [\\d,.]+ \\| setnx \\|");
    }

    @Test
    void aClusterAndAReplicaYieldRows() {
        assertThat(run(Bench.suites(), "cluster acks", "-whot", "-cbaton"))
                .containsPattern("(?s)## cluster.*\\| hot \\| baton.*## acks.*\\| hot \\| baton");
    }

    @Test
    void separateJvmsYieldARow() {
        assertThat(run(Bench.suites(), "jvms", "-wduel", "-cbaton")).containsPattern("\\| duel \\| baton . \\| \\d");
    }

    @Test
    void heldLocksAreCountedAfterTheirFirstLeaseHasPassed() {
        // The default lease: the suite's full collections, beside the other tests, can pause this JVM for seconds.
        assertThat(run(List.of(HeldSuite.of(10, 200, Duration.ofSeconds(10))), "-cbaton-200"))
                .contains("| Locks lost | baton-200 | at most 0 | 0 | met |");
    }

    @Test
    void singleFlightYieldsWarmAndColdRows() {
        assertThat(run(Bench.suites(), "flight", "-wwarm,cold", "-cbaton,baton-local,get"))
                .contains("| warm | baton-local", "| warm | get")
                .contains("| Builds per key | baton | at most 1 | 1");
    }

    @Test
    void theFlightMatrixYieldsARatioOnTheSlowLink() {
        assertThat(run(Bench.suites(), "flight-matrix", "-wmiss-1kb/async/link-1ms", "-cbaton,get"))
                .contains("PING, ms")
                .containsPattern("\\| miss-1kb/async/link-1ms \\| [\\d,.]+ \\| get \\|");
    }

    @Test
    void theAnnotationsCostIsTimed() {
        assertThat(run(Bench.suites(), "spring", "-wannotation")).contains("| annotation | Added, us | baton |");
    }

    @Test
    void theEndpointsFirstPageIsTimed() {
        assertThat(run(List.of(OpsSuite.of(300)), "-wfirst-page")).containsPattern("\\| first-page \\| baton +\\| \\d");
    }

    private static String run(List<Suite> suites, String... choice) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] args = (String.join(" ", choice) + " --warmup=0 -r1 -s0.1").split(" ", -1);

        int status = new Bench(suites, new PrintWriter(out, true), new PrintWriter(err, true)).execute(args);

        assertThat(status).as("%s%s", out, err).isZero();
        assertThat(out.toString()).as("%s", err).doesNotContain("FAILED");
        return out.toString();
    }
}
