package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.internal.redis.Keyspace;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Processes that disagreed on any of this would not exclude each other, so these expectations never change. */
class StoredFormatTest extends LockFixture {

    @Test
    void lanesHaveTheseTags() {
        Keyspace keyspace = new Keyspace("p");

        assertThat(IntStream.range(0, Keyspace.LANES).mapToObj(lane -> keyspace.name(lane, "")))
                .containsExactly(
                        "p:{18}:",
                        "p:{455}:",
                        "p:{333}:",
                        "p:{223}:",
                        "p:{553}:",
                        "p:{443}:",
                        "p:{95}:",
                        "p:{663}:",
                        "p:{265}:",
                        "p:{375}:",
                        "p:{908}:",
                        "p:{155}:",
                        "p:{985}:",
                        "p:{895}:",
                        "p:{405}:",
                        "p:{515}:");
    }

    @Test
    void namesHashToTheseKeys() {
        assertThat(key("a")).isEqualTo("baton:{515}:lock:a");
        assertThat(key("mentoring:42")).isEqualTo("baton:{95}:lock:mentoring:42");
        assertThat(key("\ud55c\uae00")).isEqualTo("baton:{223}:lock:\ud55c\uae00");
        assertThat(key("\ud83d\ude00")).isEqualTo("baton:{895}:lock:\ud83d\ude00");
        assertThat(key("{tag}")).isEqualTo("baton:{155}:lock:{tag}");
    }

    @Test
    void uncontendedLockIsOneStringBesideItsLanesCounter() {
        try (Lease lease =
                connect(builder -> builder.application("shop")).lock(NAME).acquire(PATIENCE)) {
            assertThat(redis.keys("*")).containsExactly("baton:{895}:lock:job", "baton:{895}:token");
            assertThat(redis.command("GET", "baton:{895}:lock:job"))
                    .matches("[\\w-]{12}[0-9a-f]{12} " + lease.token() + " \\d{13} shop@\\S+:\\d+ .+");
            assertThat(redis.command("GET", "baton:{895}:token")).isEqualTo(Long.toString(lease.token() + 16));
        }
    }

    @Test
    void contendedLockIsOneHashWhoseIdsNameTheChannelForTheirGrant() {
        Baton baton = connect();
        Lease holder = baton.lock(NAME).acquire(PATIENCE);
        String holderId = redis.command("GET", key(NAME)).substring(0, 24);
        String inbox = holderId.substring(0, 12);

        CompletableFuture<Lease> waiter = enqueue(baton.readLock(NAME));

        assertThat(redis.command("HKEYS", key(NAME)).lines())
                .hasSize(3)
                .contains("#", holderId)
                .allMatch(field -> field.equals("#") || field.startsWith(inbox));
        assertThat(redis.command("PUBSUB", "CHANNELS", "baton:{895}:grants:*"))
                .isEqualTo("baton:{895}:grants:" + inbox);
        holder.close();
        get(waiter).close();
    }

    @Test
    void recordsOfTheHashAreLaidOutLikeThis() {
        Baton baton = connect();
        Lease holder = baton.semaphore(NAME, 1).acquire(PATIENCE);
        CompletableFuture<Lease> waiter = enqueue(baton.semaphore(NAME, 1));
        List<String> ids = redis.command("HKEYS", key(NAME)).lines().sorted().toList();
        String millis = "\\d{13}";
        String label = "java@[^|]+";
        String token = Long.toString(holder.token());

        assertThat(unpack("#", "<dc1ddssdddHc0d"))
                .matches(String.join(
                        "\\|", "1", "c", "1", "1", ids.get(2), ids.get(2), token, millis, millis, label, millis));
        assertThat(unpack(ids.get(1), "<c1ddddHc0Bss"))
                .matches(String.join("\\|", "c", millis, token, "\\d{1,6}", millis, label, "0", "", ""));
        holder.close();
        get(waiter).close();
    }

    private String unpack(String field, String format) {
        String script = """
                local values = {struct.unpack(ARGV[2], redis.call('HGET', KEYS[1], ARGV[1]))}
                table.remove(values)
                for i, value in ipairs(values) do
                  if type(value) == 'number' then values[i] = string.format('%.0f', value) end
                end
                return table.concat(values, '|')
                """;
        return redis.command("EVAL", script, "1", key(NAME), field, format);
    }
}
