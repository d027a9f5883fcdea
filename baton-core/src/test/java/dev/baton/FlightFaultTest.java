package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.test.ChildJvm;
import dev.baton.test.FaultProxy;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import dev.baton.test.RedisCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlightFaultTest extends FlightFixture {

    /** A process whose load ends when it is sent a line. */
    static final class Loading {
        public static void main(String[] args) throws IOException {
            Baton baton = Baton.builder()
                    .uri(args[0])
                    .lease(SHORT_LEASE)
                    .commandTimeout(PATIENCE)
                    .failFast(false)
                    .build();
            SharedValues<String> reports = reports(baton);
            reports.get("warm-up", () -> "loads the classes");
            String value = reports.get(KEY, () -> {
                System.out.println("loading");
                return "child " + System.in.read();
            });
            System.out.println("got " + value);
        }
    }

    @Test
    void anotherProcessTakesOverFromAKilledLoaderWhenItsLeaseEnds() {
        ChildJvm child = startLoading();
        CompletableFuture<String> waiter = follow(reports(connect()), loads("successor"));

        child.kill();

        assertThat(get(waiter)).isEqualTo("successor");
        assertThat(redis.keys(flightKey('m'))).isEmpty();
    }

    @Test
    void aLoaderPausedPastItsLeasePublishesNothingAndReturnsItsSuccessorsValue() {
        ChildJvm child = startLoading();
        SharedValues<String> reports = reports(connect());
        child.pause();

        assertThat(reports.get(KEY, () -> "successor")).isEqualTo("successor");
        child.resume();
        child.send("finish");

        assertThat(child.awaitLine("got")).isEqualTo("got successor");
        assertThat(reports.peek(KEY)).contains("successor");
    }

    @Test
    void aLoaderThatLostItsLockCannotPublishThoughItsMarkerStands() {
        SharedValues<String> reports = reports(connect());
        Gate loader = new Gate();
        CompletableFuture<String> leader = loader.enter(reports);

        redis.command("DEL", key(LOAD_LOCK));
        loader.result.complete("orphan");

        assertThat(get(leader)).isEqualTo("orphan");
        assertThat(redis.keys("*flight:?:*")).isEmpty();
    }

    @Test
    void afterAFlushDuringALoadEveryoneGetsTheSuccessorsValue() {
        SharedValues<String> here = reports(connect());
        Gate first = new Gate();
        CompletableFuture<String> leader = first.enter(here);
        CompletableFuture<String> joiner = join(here, FlightFixture::mustNotLoad);

        redis.flush();
        Gate second = new Gate();
        CompletableFuture<String> successor = second.enter(reports(connect()));
        first.result.complete("first");
        await().until(() -> places(LOAD_LOCK) == 3);
        second.result.complete("second");

        assertThat(List.of(get(leader), get(joiner), get(successor))).containsOnly("second");
    }

    @Test
    void waitersDoNotStayWithAStuckLoaderWhoseLeaseEnded() {
        SharedValues<String> reports = reports(connect(builder -> builder.lease(SHORT_LEASE)));
        Gate stuck = new Gate();
        CompletableFuture<String> leader = stuck.enter(reports);
        CompletableFuture<String> joiner = join(reports, () -> "joiner");

        redis.flush();

        assertThat(get(joiner)).isEqualTo("joiner");
        stuck.result.complete("late");
        assertThat(get(leader)).isEqualTo("joiner");
    }

    @Test
    void aLongLoadKeepsItsMarkerAndPublishes() {
        SharedValues<String> reports = reports(connect(builder -> builder.lease(SHORT_LEASE)));
        Gate loader = new Gate();
        CompletableFuture<String> leader = loader.enter(reports);

        // A marker lives for three leases, so shortening it stands in for a load that long.
        redis.command("PEXPIRE", flightKey('m'), "3000");
        await().until(() -> Long.parseLong(redis.command("PTTL", flightKey('m'))) > 3000);
        loader.result.complete("slow");

        assertThat(get(leader)).isEqualTo("slow");
        assertThat(reports.peek(KEY)).contains("slow");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whileRedisIsDownOrSilentCallersGetAClearErrorAndNoLoaderRuns(boolean silent) {
        FaultProxy network = proxy();
        SharedValues<String> reports =
                reports(connect(builder -> builder.uri(network.uri()).commandTimeout(Duration.ofMillis(500))));
        if (silent) {
            network.blackhole();
        } else {
            network.cut();
        }

        List<Outcome<String>> outcomes = Race.run(
                50,
                caller -> caller % 2 == 0
                        ? reports.get(KEY, FlightFixture::mustNotLoad)
                        : get(reports.getAsync(KEY, () -> loads(mustNotLoad()).get())));

        assertThat(outcomes)
                .allSatisfy(outcome -> assertThat(outcome.exception())
                        .isInstanceOf(LockUnavailableException.class)
                        .hasMessageContainingAll("report:may", "Redis"));
        network.heal();
        await().ignoreExceptions().until(() -> reports.get(KEY, () -> "back").equals("back"));
    }

    @Test
    void aLoadThatEndsWhileRedisIsDownIsStillReturned() {
        FaultProxy network = proxy();
        SharedValues<String> reports =
                reports(connect(builder -> builder.uri(network.uri()).commandTimeout(Duration.ofSeconds(2))));

        String value = reports.get(KEY, () -> {
            network.cut();
            return "committed";
        });

        assertThat(value).isEqualTo("committed");
        network.heal();
    }

    @ParameterizedTest
    @ValueSource(strings = {"MGET", "begin", "publish"})
    void aLostReplyCausesNeitherAnErrorNorASecondLoad(String request) {
        FaultProxy network = proxy();
        SharedValues<String> reports = reports(connect(network, LONG_LEASE));
        reports.get("warm-up", () -> "so that Redis has the script");
        awaitIdle();
        network.commands().dropNextReply(request);

        assertThat(reports.get(KEY, () -> "once")).isEqualTo("once");
        assertThat(reports.get(KEY, FlightFixture::mustNotLoad)).isEqualTo("once");
    }

    @Test
    void aLoadWhoseLockKeyIsDamagedDoesNotSpoilThoseInItsBatch() {
        // On a slow link, the publications leave together.
        FaultProxy network = proxy();
        SharedValues<String> reports = reports(
                connect(builder -> builder.uri(network.uri()).lease(LONG_LEASE).commandTimeout(PATIENCE)));
        CompletableFuture<String> built = new CompletableFuture<>();
        List<CompletableFuture<String>> calls = IntStream.range(0, 40)
                .mapToObj(key -> reports.getAsync("key-" + key, () -> built))
                .toList();
        await().until(() -> built.getNumberOfDependents() == calls.size());
        redis.command("DEL", key("~flight:report:key-20"));
        redis.command("LPUSH", key("~flight:report:key-20"), "not a lock");
        network.delay(Duration.ofMillis(100));

        built.complete("built");

        assertThat(calls).allSatisfy(call -> assertThat(get(call)).isEqualTo("built"));
        assertThat(redis.keys("*flight:v:*")).hasSize(39).noneMatch(key -> key.endsWith("key-20"));
        redis.command("DEL", key("~flight:report:key-20"));
    }

    @Test
    void aValuePublishedBetweenTheMissAndTheLockIsNotLoadedAgain() {
        // The executor holds the caller back after its read has missed.
        Queue<Runnable> held = new ConcurrentLinkedQueue<>();
        SharedValues<String> slow = reports(connect(builder -> builder.executor(held::add)));
        CompletableFuture<String> call =
                slow.getAsync(KEY, () -> loads(mustNotLoad()).get());
        await().until(() -> !held.isEmpty());
        reports(connect()).get(KEY, () -> "rival");
        awaitIdle();

        await().until(() -> {
            Stream.generate(held::poll).takeWhile(Objects::nonNull).forEach(Runnable::run);
            return call.isDone();
        });

        assertThat(get(call)).isEqualTo("rival");
    }

    @Test
    void aFullRedisStillServesAndEvictsButStartsNoLoad() {
        SharedValues<String> reports = reports(connect());
        reports.get(KEY, () -> "stored");
        redis.command("CONFIG", "SET", "maxmemory", "1");

        assertThat(reports.get(KEY, FlightFixture::mustNotLoad)).isEqualTo("stored");
        reports.evict(KEY);

        assertThatThrownBy(() -> reports.get(KEY, FlightFixture::mustNotLoad))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("OOM");
    }

    @Test
    void theDocumentedAclRuleIsEnough() {
        String rule = "ACL SETUSER baton on >secret ~baton:* resetchannels &baton:* +@read +@write +@scripting +@pubsub"
                + " +@connection -@dangerous +time +wait +select";
        redis.command(rule.split(" ", -1));
        String uri = redis.uri().replace("://", "://baton:secret@");
        SharedValues<String> here =
                describe(connect(builder -> builder.uri(uri))).localCopies(10).build();
        SharedValues<String> writer = reports(connect(builder -> builder.uri(uri)));

        here.get(KEY, () -> "built");
        assertThat(here.peek(KEY)).contains("built");
        writer.evictAll();

        await().until(() -> here.peek(KEY).isEmpty());
        // Redis 6.2 denies the CLIENT SETINFO of Lettuce's handshake, which is optional.
        assertThat(redis.command("ACL", "LOG")).doesNotContainPattern("(?m)^object\\n(?!client$)");
    }

    @Test
    void onAClusterValuesLoadOnceAndAreEvictedOnEveryPrimary() {
        RedisCluster cluster = closeLater(RedisCluster.start(3, 0));
        SharedValues<String> one = reports(connect(builder -> builder.cluster(cluster.uris())));
        SharedValues<String> other = describe(connect(builder -> builder.cluster(cluster.uris())))
                .localCopies(100)
                .build();

        List<Outcome<String>> outcomes =
                Race.run(60, caller -> (caller < 30 ? one : other).get("key-" + caller % 30, () -> "by " + caller));

        for (int key = 0; key < 30; key++) {
            assertThat(outcomes.get(key).get()).isEqualTo(outcomes.get(key + 30).get());
            assertThat(other.peek("key-" + key)).contains(outcomes.get(key).get());
        }
        assertThat(cluster.primaries())
                .noneMatch(node -> node.keys("*flight:v:*").isEmpty());
        one.evict("key-0");
        await().until(() -> other.peek("key-0").isEmpty());
        one.evictAll();
        assertThat(cluster.primaries())
                .allMatch(node -> node.keys("*flight:v:*").isEmpty());
        await().until(() ->
                IntStream.range(0, 30).allMatch(key -> other.peek("key-" + key).isEmpty()));
    }

    private ChildJvm startLoading() {
        ChildJvm child = closeLater(ChildJvm.start(Loading.class, redis.uri()));
        child.awaitLine("loading", Duration.ofMinutes(1));
        return child;
    }
}
