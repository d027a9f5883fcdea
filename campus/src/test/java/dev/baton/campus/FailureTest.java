package dev.baton.campus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.campus.messaging.Message;
import dev.baton.campus.support.Api;
import dev.baton.campus.support.Api.Reply;
import dev.baton.campus.support.Booking;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class FailureTest extends CampusTest {

    @Autowired
    Baton baton;

    @AfterEach
    void heal() {
        if (!redis.isRunning()) {
            redis.restart();
        }
        WEBHOOK.behave(message -> 204);
    }

    @Test
    void aBusyRecordIsAConflictWithRetryAfter() {
        Booking booking = waiting();

        Reply reply = baton.lock("mentoring:" + booking.id()).call(Duration.ofSeconds(5), () -> booking.cancel(api));

        assertProblem(reply, 409, "Another request");
        assertThat(reply.header("Retry-After")).isEqualTo("1");
        booking.cancel(api).expect(200);
    }

    @Test
    void withoutRedisChangesAreUnavailableAndReadsGoOn() {
        Booking booking = waiting();
        redis.stop();

        Reply reply = booking.cancel(api);

        assertProblem(reply, 503, "unavailable");
        assertThat(reply.header("Retry-After")).isEqualTo("1");
        assertThat(booking.status(api)).isEqualTo("WAITING");
        redis.restart();
        await().atMost(Duration.ofSeconds(30)).until(() -> booking.cancel(api).status() == 200);
    }

    @Test
    void aRefundIsRetriedUnderOneKeyUntilTheWebhookTakesIt() {
        Booking booking = waiting();
        String key = "refund-" + booking.reference();
        var answers = new ConcurrentLinkedQueue<>(List.of(500, 302, 404, 200));
        WEBHOOK.behave(message -> message.get("key").asString().equals(key) ? answers.remove() : 204);

        booking.cancel(api).expect(200);

        await().atMost(Duration.ofSeconds(30))
                .until(() -> !WEBHOOK.acknowledged(key).isEmpty());
        assertThat(WEBHOOK.refundKeys(booking.reference())).containsExactly(key);
        assertThat(WEBHOOK.acknowledged(key))
                .containsExactly(Api.JSON.readTree("""
                {"type": "refund", "key": "%s", "paymentReference": "%s", "user": "%s", "amount": 9900}
                """.formatted(key, booking.reference(), junior)));
    }

    @Test
    void messagesThatAlwaysFailDoNotStarveALaterOne(
            @Autowired ApplicationEventPublisher events, @Autowired PlatformTransactionManager transactions) {
        AtomicInteger attempts = new AtomicInteger();
        WEBHOOK.behave(
                message -> message.get("key").asString().equals("late") && attempts.incrementAndGet() > 1 ? 204 : 400);

        new TransactionTemplate(transactions).executeWithoutResult(status -> {
            IntStream.range(0, 510).forEach(i -> events.publishEvent(new Message.Refund("bad-" + i, "bad", junior, 1)));
            clock.advance(Duration.ofSeconds(1));
            events.publishEvent(new Message.Refund("late", "late", junior, 1));
        });

        await().atMost(Duration.ofMinutes(1))
                .until(() -> !WEBHOOK.acknowledged("late").isEmpty());
    }
}
