package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.baton.test.FaultProxy;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class BadInputTest extends LockFixture {

    private static final String PASSWORD = "s3cret";

    @Test
    void everyKindRefusesANameThatIsMissingTooLongOrNotText() {
        Baton baton = connect();

        assertNameRefused(baton, null, "null");
        assertNameRefused(baton, "", "empty");
        assertNameRefused(baton, " \t\n", "blank");
        assertNameRefused(baton, "x".repeat(1025), "1024 bytes");
        assertNameRefused(baton, "\ud55c".repeat(342), "1024 bytes");
        assertNameRefused(baton, "half \ud83d", "surrogate");
    }

    @Test
    void nameOfExactlyTheLimitWorks() {
        Baton baton = connect();

        assertThat(isFree(baton.lock("x".repeat(1024)))).isTrue();
        assertThat(isFree(baton.lock("\ud83d\ude00".repeat(256)))).isTrue();
    }

    @Test
    void lockAllNeedsOneToAThousandNamesAndASemaphoreAPermit() {
        Baton baton = connect();
        List<String> tooMany = IntStream.range(0, 1001).mapToObj(i -> "n" + i).toList();

        assertRefused(() -> baton.lockAll(List.of()), "at least one name");
        assertRefused(() -> baton.lockAll(tooMany), "at most 1000");
        assertRefused(() -> baton.semaphore(NAME, 0), "at least 1 permit");
        assertThat(isFree(baton.semaphore(NAME, Integer.MAX_VALUE))).isTrue();
    }

    @Test
    void negativeWaitIsRefusedBeforeAnythingIsTaken() {
        NamedLock lock = connect().lock(NAME);
        Duration negative = Duration.ofNanos(-1);

        assertRefused(() -> lock.acquire(negative), "maxWait must not be negative");
        assertRefused(() -> lock.tryAcquire(negative), "maxWait");
        assertRefused(() -> get(lock.acquireAsync(negative)), "maxWait");
        assertRefused(() -> lock.call(negative, () -> "ran"), "maxWait");
        assertThat(redis.keys("*")).isEmpty();
    }

    @Test
    void settingOutOfRangeIsRefusedByName() {
        BatonBuilder builder = Baton.builder();

        assertRefused(() -> builder.lease(Duration.ofMillis(499)), "lease must be between 500 ms");
        assertRefused(() -> builder.lease(Duration.ofDays(366)), "365 days");
        assertRefused(() -> builder.commandTimeout(Duration.ZERO), "commandTimeout");
        assertRefused(() -> builder.holdWarning(Duration.ZERO), "holdWarning");
        assertRefused(() -> builder.maxHold(Duration.ZERO), "maxHold");
        assertRefused(() -> builder.shutdownTimeout(Duration.ofSeconds(-1)), "shutdownTimeout");
        assertRefused(() -> builder.replicaAcks(-1), "replicaAcks");
        assertRefused(() -> builder.cluster(), "at least one node");
        for (String prefix : List.of("", "{tag}", "a b", "*", "x".repeat(65))) {
            assertRefused(() -> builder.keyPrefix(prefix), "keyPrefix");
        }
        assertThatIllegalStateException().isThrownBy(builder::build).withMessageContaining("address");
    }

    @Test
    void malformedUriIsRefusedWithTheExpectedFormAndWithoutItsPassword() {
        for (String uri : List.of(
                "",
                "127.0.0.1:6379",
                "redis://",
                "http://:s3cret@127.0.0.1",
                "redis://:s3cret@127.0.0.1:port",
                "redis://:s3cret@127.0.0.1:99999",
                "redis://:s3cret@127.0.0.1/first",
                "redis://user:s3cret word@127.0.0.1",
                "redis://user:s3cret",
                "redis://user:s3cret%@127.0.0.1",
                "redis-sentinel://:s3cret@127.0.0.1:26379")) {
            Throwable refusal = catchThrowable(() -> Baton.builder().uri(uri));

            assertThat(refusal)
                    .as(uri)
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("Expected redis://");
            assertThat(stackTrace(refusal)).doesNotContain(PASSWORD);
        }
    }

    @Test
    void uriWithSpacesAroundItADatabaseAndAnEncodedPasswordWorks() {
        redis.command("ACL", "SETUSER", "app", "on", ">p@ss word", "~*", "&*", "+@all");
        String uri = redis.uri().replace("//", "//app:p%40ss%20word@") + "/3";

        assertThat(isFree(connect(builder -> builder.uri(" " + uri + "\n")).lock(NAME)))
                .isTrue();

        assertThat(redis.command("INFO", "keyspace")).contains("db3").doesNotContain("db0");
    }

    @Test
    void wrongPasswordIsNamedButNotShown() {
        Throwable refusal = catchThrowable(() ->
                connect(builder -> builder.uri(redis.uri().replace("//", "//nobody:" + PASSWORD + "@"))));

        assertThat(refusal).isInstanceOf(LockUnavailableException.class).hasMessageContaining("WRONGPASS");
        assertThat(stackTrace(refusal)).doesNotContain(PASSWORD);
    }

    @Test
    void unreachableRedisIsNamedWithoutThePassword() {
        FaultProxy network = proxy();
        network.cut();

        Throwable refusal = catchThrowable(() -> Baton.connect(network.uri().replace("//", "//:" + PASSWORD + "@")));

        assertThat(refusal)
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining(network.uri().substring("redis://".length()));
        assertThat(stackTrace(refusal)).doesNotContain(PASSWORD);
    }

    @Test
    void foreignValueUnderALocksKeyIsReportedAndKept() {
        NamedLock lock = connect().lock(NAME);
        for (List<String> write : List.of(List.of("SET", key(NAME), "x"), List.of("HSET", key(NAME), "field", "x"))) {
            redis.command(write.toArray(String[]::new));

            assertThatThrownBy(() -> lock.acquire(LONG_LEASE))
                    .isInstanceOf(LockUnavailableException.class)
                    .hasMessageContaining("not a Baton lock");

            assertThat(redis.command("DEL", key(NAME))).isEqualTo("1");
        }
    }

    private static void assertNameRefused(Baton baton, String name, String cause) {
        assertRefused(() -> baton.lock(name), cause);
        assertRefused(() -> baton.fairLock(name), cause);
        assertRefused(() -> baton.readLock(name), cause);
        assertRefused(() -> baton.semaphore(name, 1), cause);
        assertRefused(() -> baton.lockAll(Arrays.asList("fine", name)), cause);
    }

    private static void assertRefused(ThrowingCallable call, String cause) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(cause);
    }

    private static String stackTrace(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
