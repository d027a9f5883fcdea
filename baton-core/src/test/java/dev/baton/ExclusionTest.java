package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.test.ChildJvm;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExclusionTest extends LockFixture {

    private int count;

    @ParameterizedTest
    @EnumSource(names = "READ", mode = EnumSource.Mode.EXCLUDE)
    void racingCallersLoseNoUpdateAndSeeRisingTokens(Kind kind) {
        assertExclusionOver300Holds(kind, 12);
    }

    @Test
    void loneCallersOfThreeProcessesLoseNoUpdateAndSeeRisingTokens() {
        assertExclusionOver300Holds(Kind.EXCLUSIVE, 3);
    }

    private void assertExclusionOver300Holds(Kind kind, int callers) {
        List<Baton> processes = List.of(connect(), connect(), connect());
        List<Long> tokens = new ArrayList<>();

        Race.run(callers, caller -> {
                    for (int round = 0; round < 300 / callers; round++) {
                        try (Lease lease = kind.of(processes.get(caller % 3)).acquire(LONG_LEASE)) {
                            int seen = count;
                            tokens.add(lease.token(NAME));
                            widenRace();
                            count = seen + 1;
                        }
                    }
                    return null;
                })
                .forEach(Outcome::get);

        assertThat(count).isEqualTo(300);
        assertThat(tokens).hasSize(300).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void twoJvmsLoseNoUpdateAndSeeRisingTokens(@TempDir Path folder) throws IOException {
        Path file = Files.createFile(folder.resolve("tokens"));
        ChildJvm peer = startPeer(LONG_LEASE);
        Baton baton = connect();
        peer.awaitLine("ready");

        peer.send("append " + file);
        await().until(() -> Files.size(file) > 0);
        Peer.appendTokens(baton, file);
        peer.awaitLine("appended");

        assertThat(Files.readAllLines(file))
                .map(Long::valueOf)
                .hasSize(2 * Peer.THREADS * Peer.ROUNDS)
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void bodyThatRunsForThreeLeasesStaysExclusive() {
        NamedLock rival = connect().lock(NAME);

        connect(builder -> builder.lease(SHORT_LEASE)).lock(NAME).call(PATIENCE, () -> {
            holdsFor(SHORT_LEASE.multipliedBy(3), () -> Lease.current().isHeld() && !isFree(rival));
            return null;
        });

        assertThat(isFree(rival)).isTrue();
    }

    @Test
    void handedOverLockIsRenewedToTheFullLease() {
        Lease first = connect().lock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> waiter = enqueue(connect().lock(NAME));

        first.close();

        try (Lease second = get(waiter)) {
            await().until(() -> Long.parseLong(redis.command("PTTL", key(NAME))) > LONG_LEASE.toMillis() / 2);
            holdsFor(Duration.ofMillis(2500), second::isHeld);
            second.verify();
        }
    }

    @Test
    void callersInOneProcessShareOnePlaceInRedisAndEnterInOrder() {
        Lease holder = connect().lock(NAME).acquire(PATIENCE);
        NamedLock lock = connect().lock(NAME);
        List<Integer> order = new ArrayList<>();
        List<CompletableFuture<Void>> callers = IntStream.range(0, 40)
                .mapToObj(caller -> lock.acquireAsync(LONG_LEASE).thenAccept(lease -> {
                    order.add(caller);
                    lease.close();
                }))
                .toList();
        await().until(() -> places(NAME) == 2);

        holder.close();

        callers.forEach(LockFixture::get);
        assertThat(order).hasSize(40).isSorted();
    }

    @Test
    void processThatAlwaysHasAWaiterStillLetsOthersIn() {
        NamedLock greedy = connect().lock(NAME);
        NamedLock modest = connect().lock(NAME);
        AtomicBoolean served = new AtomicBoolean();

        Race.run(9, caller -> {
                    if (caller > 0) {
                        while (!served.get()) {
                            greedy.call(LONG_LEASE, () -> count++);
                        }
                        return null;
                    }
                    try {
                        await().until(() -> places(NAME) > 0);
                        return modest.call(PATIENCE, () -> count++);
                    } finally {
                        served.set(true);
                    }
                })
                .forEach(Outcome::get);
    }

    @Test
    void namesThatDifferOnlyInCaseSpacingOrUnicodeFormAreDifferentLocks() {
        Baton baton = connect();
        List<String> names =
                List.of("caf\u00e9", "cafe\u0301", "Caf\u00e9", "caf\u00e9 ", "{a}", "a}b", "*", "a\r\nb", "#", "\0a");

        List<Lease> leases =
                names.stream().map(name -> baton.lock(name).acquire(NO_WAIT)).toList();

        assertThat(names).noneMatch(name -> isFree(baton.lock(name)));
        leases.forEach(Lease::verify);
        leases.forEach(Lease::close);
    }

    @Test
    void onlyEqualKeyPrefixesExcludeEachOther() {
        Baton shop = connect(builder -> builder.keyPrefix("shop"));
        Lease lease = shop.lock(NAME).acquire(PATIENCE);

        assertThat(redis.keys("*")).isNotEmpty().allMatch(key -> key.startsWith("shop:"));
        assertThat(isFree(connect().lock(NAME))).isTrue();
        assertThat(isFree(connect(builder -> builder.keyPrefix("shop")).lock(NAME)))
                .isFalse();
        lease.close();
    }
}
