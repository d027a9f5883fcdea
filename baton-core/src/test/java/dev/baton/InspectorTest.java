package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.LockInspector.Health;
import dev.baton.LockState.Holder;
import dev.baton.LockState.Mode;
import dev.baton.spi.ScopedLock;
import dev.baton.test.FaultProxy;
import dev.baton.test.RedisCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InspectorTest extends LockFixture {

    private final Baton shop = connect(builder -> builder.application("shop"));
    private final LockInspector inspector = connect().inspector();

    @Test
    void showsWhoHoldsALockAndWhoWaitsInAnotherProcess() {
        long start = System.nanoTime();
        Lease lease = labelled(shop.lock(NAME), "Orders.pay").acquire(PATIENCE);
        await().until(() -> holder(NAME).age().toMillis() >= 50);
        Holder alone = holder(NAME);
        assertThat(alone.origin().toString())
                .matches("shop@\\S+:" + ProcessHandle.current().pid() + " Orders.pay");
        assertThat(alone.token()).isEqualTo(lease.token());
        assertThat(alone.age()).isLessThan(since(start).plusMillis(2));
        assertThat(alone.timeLeft()).isBetween(LONG_LEASE.minus(PATIENCE), LONG_LEASE.plusSeconds(1));

        Baton billing = connect(builder -> builder.application("billing"));
        CompletableFuture<Lease> first = enqueue(labelled(billing.fairLock(NAME), "first"));
        CompletableFuture<Lease> second = enqueue(labelled(billing.readLock(NAME), "second"));

        LockState lock = inspector.find(NAME).orElseThrow();
        assertThat(lock.holders()).map(Holder::token).containsExactly(lease.token());
        assertThat(lock.waiters())
                .map(each -> each.origin().application() + " " + each.origin().method() + " " + each.mode())
                .containsExactly("billing first EXCLUSIVE", "billing second READ");
        lease.close();
        get(first).close();
        get(second).close();
        assertThat(inspector.find(NAME)).isEmpty();
    }

    @Test
    void countsCallersThatQueueInItsOwnProcessOnce() {
        Lease lease = connect().lock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> first = enqueue(labelled(shop.lock(NAME), "first"));
        CompletableFuture<Lease> second = labelled(shop.lock(NAME), "second").acquireAsync(PATIENCE);
        assertThat(waiters(shop)).containsExactly("first", "second");

        lease.close();
        get(first);
        assertThat(waiters(shop)).containsExactly("second");
        get(first).close();
        get(second).close();
    }

    @Test
    void countsEveryHolderAndListsTheOldest() {
        List<Lease> permits = IntStream.range(0, 60)
                .mapToObj(i -> shop.semaphore(NAME, 70).acquire(PATIENCE))
                .toList();

        LockState lock = inspector.find(NAME).orElseThrow();

        assertThat(List.of(lock.permits(), lock.holderCount())).containsExactly(70, 60);
        assertThat(lock.holders()).allMatch(holder -> holder.mode() == Mode.PERMIT);
        assertThat(lock.holders())
                .map(Holder::token)
                .isEqualTo(permits.stream().limit(50).map(Lease::token).toList());
        permits.forEach(Lease::close);
    }

    @Test
    void pagesCoverEveryLockAmongOtherKeysWithoutKeys() {
        redis.command("EVAL", "for i = 1, 3000 do redis.call('SET', 'cache:' .. i, 1) end", "0");
        List<String> names = names(300);
        try (Lease unused = shop.lockAll(names).acquire(PATIENCE)) {
            assertThat(listAll(inspector, LockQuery.all().pageSize(40))).containsExactlyInAnyOrderElementsOf(names);
            assertThat(calls("keys")).isZero();
        }
    }

    @Test
    void pagesAndRevokingReachEveryPrimaryOfACluster() {
        List<String> names = names(100);
        try (RedisCluster cluster = RedisCluster.start(3, 0);
                Baton baton = Baton.builder()
                        .cluster(cluster.uris())
                        .commandTimeout(PATIENCE)
                        .lease(LONG_LEASE)
                        .build()) {
            Lease lease = baton.lockAll(names).acquire(PATIENCE);

            assertThat(listAll(baton.inspector(), LockQuery.all().pageSize(20)))
                    .containsExactlyInAnyOrderElementsOf(names);
            assertThat(names).allMatch(name -> baton.inspector().revoke(name, lease.token(name), "test"));
            cluster.primaries().get(2).command("CONFIG", "SET", "maxmemory", "1gb");
            cluster.primaries().get(2).command("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
            assertThat(baton.inspector().health()).isEqualTo(new Health(null, "allkeys-lru", true));
            assertThatThrownBy(lease::verify).isInstanceOf(LockLostException.class);
            assertThatThrownBy(lease::close).isInstanceOf(LockLostException.class);
        }
    }

    @Test
    void filtersAreTextAndForgiveCaseAndSpaces() {
        List<String> names = List.of("Order:1", "order:12", "a*b", "axb", "[x]\\", "주문:1", "x}:lock:y");
        try (Lease unused = shop.lockAll(names).acquire(PATIENCE);
                Lease unusedOther =
                        labelled(connect().lock("other"), "Jobs.sweep").acquire(PATIENCE)) {
            assertThat(named(" ORDER:1 ")).containsExactlyInAnyOrder("Order:1", "order:12");
            assertThat(named("Order:1")).containsExactlyInAnyOrder("Order:1", "order:12");
            assertThat(named("*")).containsExactly("a*b");
            assertThat(named("x]\\")).containsExactly("[x]\\");
            assertThat(named("주문")).containsExactly("주문:1");
            assertThat(named("y")).containsExactly("x}:lock:y");
            assertThat(listAll(inspector, LockQuery.all().holderContains("jobs.SWEEP")))
                    .containsExactly("other");
            assertThat(listAll(inspector, LockQuery.all().heldAtLeast(Duration.ofHours(1))))
                    .isEmpty();
            await().until(() -> listAll(inspector, LockQuery.all().heldAtLeast(Duration.ofMillis(50)))
                            .size()
                    == 8);
        }
    }

    @Test
    void keysThatAreNotLocksAreLeftOut() {
        redis.command("LPUSH", key("list"), "x");
        redis.command("SET", key("text"), "x");
        try (Lease unused = shop.lock(NAME).acquire(PATIENCE);
                Lease unusedOther = connect(builder -> builder.keyPrefix("other"))
                        .lock("elsewhere")
                        .acquire(PATIENCE)) {
            assertThat(listAll(inspector, LockQuery.all())).containsExactly(NAME);
        }
        redis.flush();
    }

    @Test
    void aRevokedHolderIsToldAndNobodyEntersBeforeItsRelease() {
        Lease lease = shop.lock(NAME).acquire(PATIENCE);

        assertThat(inspector.revoke(NAME, lease.token(), "line\nbreak")).isTrue();

        assertThat(holder(NAME).revoked()).isTrue();
        assertThatThrownBy(lease::verify).isInstanceOf(LockLostException.class);
        Baton rival = connect();
        assertThat(isFree(rival.lock(NAME))).isFalse();
        CompletableFuture<Lease> next = enqueue(rival.lock(NAME));
        assertThatThrownBy(lease::close).isInstanceOf(LockLostException.class);
        try (Lease later = get(next)) {
            assertThat(later.token()).isGreaterThan(lease.token());
        }
        assertThat(Warnings.about(NAME))
                .anyMatch(line -> line.startsWith(
                        "line?break revoked lock 'job' with token " + lease.token() + ", held by shop@"));
    }

    @Test
    void aRevokedHolderThatNeverReleasesIsOutWithinOneLease() {
        Lease stuck = connect(builder -> builder.lease(SHORT_LEASE)).lock(NAME).acquire(PATIENCE);
        inspector.revoke(NAME, stuck.token(), "test");

        try (Lease unused = shop.lock(NAME).acquire(PATIENCE)) {
            assertThat(stuck.isHeld()).isFalse();
        }
        assertThatThrownBy(stuck::close).isInstanceOf(LockLostException.class);
    }

    @Test
    void revokingSparesLaterHoldersOtherReadersAndWaiters() {
        long old = tokenOfOneHold(shop.lock(NAME));
        assertThat(inspector.revoke(NAME, old, "test")).isFalse();
        Lease one = shop.readLock(NAME).acquire(PATIENCE);
        Lease other = shop.readLock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> writer = enqueue(shop.lock(NAME));

        assertThat(inspector.revoke(NAME, old, "test")).isFalse();
        assertThat(inspector.revoke(NAME, 0, "test")).isFalse();
        assertThat(inspector.revoke(NAME, one.token(), "test")).isTrue();

        other.verify();
        other.close();
        assertThatThrownBy(one::verify).isInstanceOf(LockLostException.class);
        assertThatThrownBy(one::close).isInstanceOf(LockLostException.class);
        get(writer).close();
    }

    @Test
    void aFullRedisIsUnhealthyAndStillLetsAnOperatorLookAndRevoke() {
        Lease lease = shop.lock(NAME).acquire(PATIENCE);
        redis.command("CONFIG", "SET", "maxmemory", "1");

        assertThat(inspector.health().problem()).contains("OOM");
        assertThat(inspector.revoke(NAME, holder(NAME).token(), "test")).isTrue();

        assertThatThrownBy(lease::verify).isInstanceOf(LockLostException.class);
        assertThatThrownBy(lease::close).isInstanceOf(LockLostException.class);
    }

    @Test
    void anEvictingPolicyCountsOnlyWithAMemoryLimit() {
        assertThat(inspector.health()).isEqualTo(new Health(null, "noeviction", false));
        redis.command("CONFIG", "SET", "maxmemory-policy", "volatile-lru");
        assertThat(inspector.health()).isEqualTo(new Health(null, "volatile-lru", false));
        redis.command("CONFIG", "SET", "maxmemory", "1gb");
        assertThat(inspector.health()).isEqualTo(new Health(null, "volatile-lru", true));
        assertThat(redis.keys("*")).isEmpty();
    }

    @Test
    void aDeniedCommandIsNamedAndHealthDoesWithoutInfo() {
        redis.command("ACL", "SETUSER", "default", "-info", "-scan");

        assertThat(inspector.health()).isEqualTo(new Health(null, null, false));
        assertThatThrownBy(() -> inspector.list(LockQuery.all()))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("scan");
    }

    @Test
    void aSilentRedisIsReportedWithinTheCommandTimeout() {
        FaultProxy network = proxy();
        LockInspector cutOff = connect(builder -> builder.uri(network.uri()).commandTimeout(Duration.ofMillis(300)))
                .inspector();
        network.blackhole();

        assertThat(cutOff.health().problem()).startsWith("Redis");
        assertThatThrownBy(() -> cutOff.list(LockQuery.all())).isInstanceOf(LockUnavailableException.class);
    }

    @Test
    void theHighestCursorThatRedisMayGiveIsAccepted() {
        assertThat(inspector
                        .list(LockQuery.all().after("0-" + Long.toUnsignedString(-1)))
                        .cursor())
                .isNull();
    }

    @Test
    void aBadQueryNamesItsFault() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> inspector.list(LockQuery.all().after("16-0")))
                .withMessageContaining("cursor");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LockQuery.all().pageSize(501))
                .withMessageContaining("size");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LockQuery.all().nameContains("x".repeat(1025)))
                .withMessageContaining("name");
        assertThat(named("주".repeat(1024))).isEmpty();
    }

    private Holder holder(String name) {
        return inspector.find(name).orElseThrow().holders().get(0);
    }

    private List<String> named(String text) {
        return listAll(inspector, LockQuery.all().nameContains(text));
    }

    private static List<String> waiters(Baton baton) {
        LockState lock = baton.inspector().find(NAME).orElseThrow();
        assertThat(lock.waiters()).hasSize(lock.waiterCount());
        return lock.waiters().stream().map(each -> each.origin().method()).toList();
    }

    private static List<String> listAll(LockInspector inspector, LockQuery query) {
        List<String> names = new ArrayList<>();
        String cursor = null;
        do {
            LockInspector.Page page = inspector.list(query.after(cursor));
            assertThat(page.locks()).hasSizeLessThanOrEqualTo(query.size());
            page.locks().forEach(lock -> names.add(lock.name()));
            cursor = page.cursor();
        } while (cursor != null);
        return names;
    }

    private static List<String> names(int count) {
        return IntStream.range(0, count).mapToObj(i -> "order:" + i).toList();
    }

    private static NamedLock labelled(NamedLock lock, String label) {
        return ((ScopedLock) lock).labelled(label);
    }
}
