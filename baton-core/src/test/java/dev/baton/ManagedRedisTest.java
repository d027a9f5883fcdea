package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.baton.test.Ports;
import dev.baton.test.Programs;
import dev.baton.test.RedisServer;
import io.lettuce.core.SslOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What hosted Redis does differently: restricted users, TLS, and a memory limit. */
class ManagedRedisTest extends LockFixture {

    @Test
    void everythingWorksUnderTheDocumentedAclRule() throws Exception {
        String rule = Files.readAllLines(Path.of("../docs/operations.md")).stream()
                .filter(line -> line.startsWith("ACL SETUSER "))
                .findFirst()
                .orElseThrow();
        redis.command(rule.split(" "));
        String uri = "redis://baton:secret@127.0.0.1:" + redis.port() + "/2";

        Deployments.everythingWorks(connect(builder -> builder.uri(uri)), connect(builder -> builder.uri(uri)));

        Baton operator = connect(builder -> builder.uri(uri));
        Lease lease = operator.lock(NAME).acquire(PATIENCE);
        assertThat(operator.inspector().list(LockQuery.all()).locks())
                .map(LockState::name)
                .contains(NAME);
        assertThat(operator.inspector().health().problem()).isNull();
        assertThat(operator.inspector().revoke(NAME, lease.token(), "test")).isTrue();
        lease.close();

        assertThat(calls("publish")).isPositive();
        assertThat(redis.command("ACL", "LOG")).doesNotContain("lua", "baton:{");
        assertThat(redis.command("INFO", "keyspace")).contains("db2:").doesNotContain("db0:");
    }

    @Test
    void defaultsWorkWhereWaitInfoConfigAndPushesAreDenied() {
        String uri = userWithout("-wait", "-info", "-config", "-@pubsub", "resetchannels");

        Deployments.everythingWorks(connect(builder -> builder.uri(uri)), connect(builder -> builder.uri(uri)));

        assertThat(calls("subscribe") + calls("publish")).isZero();
    }

    @Test
    void deniedScriptsGiveAClearError() {
        String uri = userWithout("-evalsha");
        Baton baton = connect(builder -> builder.uri(uri));

        assertThatThrownBy(() -> baton.lock(NAME).acquire(LONG_LEASE))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContainingAll("NOPERM", "evalsha");
    }

    @Test
    void fullRedisRefusesNewLocksButRenewsAndReleases() {
        Baton baton = connect();
        Lease alone = baton.lock("alone").acquire(PATIENCE);
        Lease reader = baton.readLock(NAME).acquire(PATIENCE);

        redis.command("CONFIG", "SET", "maxmemory", "1");

        for (NamedLock lock : List.of(baton.lock("new"), baton.readLock("new"), baton.readLock(NAME))) {
            assertThatThrownBy(() -> lock.acquire(LONG_LEASE))
                    .isInstanceOf(LockUnavailableException.class)
                    .hasMessageContaining("OOM");
        }
        List<CompletableFuture<Lease>> batchedWithWithdrawals = IntStream.range(0, 2000)
                .mapToObj(i -> baton.lock("new-" + i).acquireAsync(LONG_LEASE))
                .toList();
        assertThat(batchedWithWithdrawals)
                .allSatisfy(lease -> assertThatThrownBy(() -> get(lease)).hasMessageContaining("OOM"));
        for (Lease lease : List.of(alone, reader)) {
            lease.verify();
            lease.close();
        }
        assertThat(redis.keys("*:lock:*")).isEmpty();
    }

    @Test
    void waiterOnAFullRedisIsToldAndLeavesNoPlace() {
        Lease holder = connect().lock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> waiter = enqueue(connect().lock(NAME));

        redis.command("CONFIG", "SET", "maxmemory", "1");

        assertThatThrownBy(() -> get(waiter)).isInstanceOf(LockUnavailableException.class);
        holder.close();
    }

    @Test
    void evictedLockIsAReportedLoss() {
        Lease lease = connect(builder -> builder.lease(SHORT_LEASE)).lock(NAME).acquire(PATIENCE);
        CountDownLatch lost = lossOf(lease);

        redis.command("CONFIG", "SET", "maxmemory-policy", "volatile-lru");
        redis.command("CONFIG", "SET", "maxmemory", "1");

        await(lost);
        assertThat(redis.command("INFO", "stats")).contains("evicted_keys:1");
        assertThatThrownBy(lease::close).isInstanceOf(LockLostException.class);
    }

    @Test
    void everythingWorksOverTlsAndAnUntrustedServerIsRefused(@TempDir Path folder) throws Exception {
        assumeFalse(redis.command("CONFIG", "GET", "tls-port").isEmpty(), "This Redis was built without TLS");
        String certificate = folder.resolve("server.crt").toString();
        String key = folder.resolve("server.key").toString();
        List<String> openssl =
                new ArrayList<>(List.of(Programs.require("openssl").toString()));
        openssl.addAll(List.of("req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test".split(" ")));
        openssl.addAll(List.of("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate));
        assertThat(new ProcessBuilder(openssl).start().waitFor()).isZero();
        int port = Ports.free();
        closeLater(RedisServer.start(
                "--tls-port",
                "" + port,
                "--tls-cert-file",
                certificate,
                "--tls-key-file",
                key,
                "--tls-auth-clients",
                "no"));
        String uri = "rediss://127.0.0.1:" + port;
        SslOptions trust =
                SslOptions.builder().trustManager(Path.of(certificate).toFile()).build();

        Deployments.everythingWorks(
                connect(builder -> builder.uri(uri).ssl(trust)),
                connect(builder -> builder.uri(uri).ssl(trust)));

        assertThatThrownBy(() -> Baton.connect(uri))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("certif");
    }

    private String userWithout(String... denials) {
        List<String> command = new ArrayList<>(List.of("ACL", "SETUSER", "app", "on", ">secret", "~*", "&*", "+@all"));
        command.addAll(List.of(denials));
        redis.command(command.toArray(String[]::new));
        return "redis://app:secret@127.0.0.1:" + redis.port();
    }
}
