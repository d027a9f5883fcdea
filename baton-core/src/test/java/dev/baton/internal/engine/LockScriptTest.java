package dev.baton.internal.engine;

import static dev.baton.internal.engine.ScriptDriver.LEASE;
import static dev.baton.internal.engine.ScriptDriver.WAITER_LIFE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.internal.engine.ModelLock.Entry;
import dev.baton.internal.engine.ScriptDriver.Result;
import dev.baton.internal.engine.ScriptDriver.Step;
import dev.baton.test.RedisServer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Set {@code baton.test.seeds} for a longer search. */
class LockScriptTest {

    private static final long START = 1_800_000_000_000L;
    private static final int BATCHES = 250;

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    private final ScriptDriver script = new ScriptDriver(redis);
    private final Set<String> outcomes = new HashSet<>();

    @Test
    void randomBatchesBehaveAsTheModelDoes() {
        for (int seed = 0; seed < Integer.getInteger("baton.test.seeds", 20); seed++) {
            redis.flush();
            History history = new History(seed);
            try {
                history.play();
            } catch (AssertionError | RuntimeException e) {
                List<String> last = history.log.subList(Math.max(0, history.log.size() - 30), history.log.size());
                throw new AssertionError("Seed " + seed + " ended with\n" + String.join("\n", last), e);
            }
        }

        assertThat(outcomes)
                .as("cases that the search reached")
                .contains("acquire granted", "acquire granted on asking again", "acquire busy", "acquire conflict")
                .contains("try granted", "try granted on asking again", "try busy", "try conflict")
                .contains("release released", "release withdrawn", "release nothing")
                .contains("renew done", "renew gone", "downgrade done", "downgrade gone", "linger done", "linger gone");
    }

    @Test
    void stallInsideAScriptDoesNotShortenAHold() {
        Step rival = new Step("a", "try", id(2), "x", "rival");
        script.run(START, 0, List.of(new Step("a", "acquire", id(1), "x", "holder")));

        script.run(START + 1, LEASE * 3 / 4, List.of(new Step("a", "acquire", id(3), "x", "waiter")));

        assertThat(script.run(START + LEASE - 1, 0, List.of(rival)).replies().get(0))
                .startsWith("holder|");
        assertThat(script.run(START + LEASE, 0, List.of(rival)).replies().get(0))
                .containsOnlyDigits();
    }

    @Test
    void oneReleaseAdmitsThousandsOfWaitingReaders() {
        script.run(START, 0, List.of(new Step("a", "acquire", id(0), "x", "writer")));
        for (int batch = 0; batch < 20; batch++) {
            List<Step> readers = new ArrayList<>();
            for (int i = 1; i <= 250; i++) {
                readers.add(new Step("a", "acquire", id(250 * batch + i), "s", "reader"));
            }
            script.run(START, 0, readers);
        }

        Result release = script.run(START, 0, List.of(new Step("a", "release", id(0), "", "")));

        assertThat(release.replies()).containsExactly("1");
        assertThat(release.pushes()).hasSize(5000);
    }

    private static String id(int serial) {
        return "process-%04d%012x".formatted(serial % 3, serial);
    }

    /** One random run. Each request uses its id as its label. */
    private final class History {
        final List<String> log = new ArrayList<>();
        private final Map<String, ModelLock> locks = Map.of("a", new ModelLock(), "b", new ModelLock());
        private final List<Step> requests = new ArrayList<>();
        private final List<List<Step>> sent = new ArrayList<>();
        private final Random random;
        private final List<String> kinds;
        private long now = START;

        History(int seed) {
            random = new Random(seed);
            kinds = List.of(
                            List.of("x"),
                            List.of("x", "s", "s"),
                            List.of("3"),
                            List.of("x", "x", "x", "s", "s", "1", "2", "2"))
                    .get(seed % 4);
        }

        void play() {
            for (int i = 0; i < BATCHES; i++) {
                passTime();
                run(random.nextInt(8) == 0 && !sent.isEmpty() ? resentBatch() : newBatch());
            }
            now += 3 * LEASE;
            Step unrelated = new Step("c", "renew", id(0), "1", "");
            assertThat(script.run(now, 0, List.of(unrelated)).keys())
                    .as("keys once everyone is dead")
                    .isEmpty();
        }

        /** Round steps often land exactly on a deadline, and a clock that stands still leaves tokens to the counter. */
        private void passTime() {
            int dice = random.nextInt(200);
            if (dice == 0) {
                redis.flush();
                locks.values().forEach(ModelLock::loseData);
                log.add("data loss");
            }
            now += dice < 3 ? LEASE : dice < 10 ? WAITER_LIFE : dice < 70 ? 250 : dice < 80 ? 1 : 0;
            locks.values().forEach(lock -> lock.advanceTo(now));
        }

        private List<Step> resentBatch() {
            return recent(sent, 4);
        }

        private List<Step> newBatch() {
            List<Step> batch = new ArrayList<>();
            for (int size = 1 + random.nextInt(6); size > 0; size--) {
                Step step = requests.isEmpty() || random.nextInt(4) == 0 ? newRequest() : nextStep();
                if (batch.stream().noneMatch(other -> other.id().equals(step.id()))) {
                    batch.add(step);
                }
            }
            sent.add(batch);
            return batch;
        }

        private Step newRequest() {
            String id = id(requests.size() + 1);
            String operation = random.nextInt(4) == 0 ? "try" : "acquire";
            Step request = new Step(random.nextBoolean() ? "a" : "b", operation, id, recent(kinds, kinds.size()), id);
            requests.add(request);
            return request;
        }

        private Step nextStep() {
            List<Step> live = requests.stream()
                    .filter(request -> locks.get(request.name()).find(request.id()) != null)
                    .toList();
            Step request = live.isEmpty() || random.nextInt(5) == 0 ? recent(requests, 12) : recent(live, live.size());
            Entry entry = locks.get(request.name()).find(request.id());
            // Mostly the current token or one of its passes; sometimes that of an earlier grant.
            long token = entry == null || entry.token == 0
                    ? 1
                    : Math.min(
                            entry.lastToken,
                            entry.token + List.of(-1, 0, 0, 0, 0, 1, 16).get(random.nextInt(7)));
            boolean isPermit = request.first().matches("\\d+");
            String operation = recent(
                    List.of("release", "release", "release", "again", "again", "renew", "renew", "downgrade", "linger"),
                    9);
            return switch (operation) {
                case "again" -> request;
                case "linger" ->
                    new Step(request.name(), operation, request.id(), "" + token, recent(List.of("250", "15000"), 2));
                default ->
                    new Step(
                            request.name(),
                            isPermit && operation.equals("downgrade") ? "renew" : operation,
                            request.id(),
                            "" + token,
                            request.id());
            };
        }

        private void run(List<Step> steps) {
            // Whether a lapsed waiter that comes back keeps its place is left open, so none does.
            List<Step> batch = steps.stream()
                    .filter(step -> !step.operation().equals("acquire")
                            || !locks.get(step.name()).lapsed.contains(step.id()))
                    .toList();
            Result result = script.run(now, 0, batch);
            log.add((now - START) + " ms: " + batch + " -> " + result);
            Queue<String> pushes = new ArrayDeque<>(result.pushes());
            Set<String> emptied = new HashSet<>();
            for (int i = 0; i < batch.size(); i++) {
                Step step = batch.get(i);
                ModelLock lock = locks.get(step.name());
                outcomes.add(step.operation() + " "
                        + lock.apply(step, result.replies().get(i), pushes));
                if (step.operation().equals("release") && lock.isIdle()) {
                    emptied.add(step.name());
                }
            }
            assertThat(pushes).as("pushes that the model did not make").isEmpty();
            locks.forEach((name, lock) -> {
                lock.checkNewTokens();
                if (!lock.isIdle() || emptied.contains(name)) {
                    assertThat(result.keys().contains(name))
                            .as("'%s' has a key", name)
                            .isEqualTo(!lock.isIdle());
                }
            });
        }

        private <T> T recent(List<T> items, int window) {
            return items.get(items.size() - 1 - random.nextInt(Math.min(window, items.size())));
        }
    }
}
