package dev.baton.campus.messaging;

import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.modulith.events.FailedEventPublications;
import org.springframework.modulith.events.ResubmissionOptions;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.stereotype.Component;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.web.client.RestClient;

/** Delivers messages from Modulith's publication registry, which keeps each one until its delivery has succeeded. */
@Component
class Webhook {

    private static final int MAX_BACKLOG = 1_000;
    private static final int RETRY_BATCH = 500;

    private final String url;
    private final RestClient http;
    private final ThreadPoolTaskExecutor executor;
    private final FailedEventPublications failed;
    private final JdbcClient jdbc;

    Webhook(
            @Value("${campus.webhook.url}") String url,
            @Value("${campus.webhook.timeout}") Duration timeout,
            @Qualifier("applicationTaskExecutor") ThreadPoolTaskExecutor executor,
            FailedEventPublications failed,
            JdbcClient jdbc) {
        if (!url.isEmpty() && !url.matches("(?i)https?://\\S+")) {
            throw new IllegalArgumentException("campus.webhook.url must be an http:// or https:// URL");
        }
        var requests = new JdkClientHttpRequestFactory(
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());
        requests.setReadTimeout(timeout);
        this.url = url;
        this.http = RestClient.builder().requestFactory(requests).build();
        this.executor = executor;
        this.failed = failed;
        this.jdbc = jdbc;
    }

    /** Runs in no transaction, so a slow webhook holds no database connection. Throwing leaves the message stored. */
    @Async("applicationTaskExecutor")
    @TransactionalEventListener(id = "webhook")
    void deliver(Message message) {
        if (url.isEmpty()) {
            throw new IllegalStateException("campus.webhook.url is not set");
        }
        if (executor.getQueueSize() > MAX_BACKLOG) {
            throw new IllegalStateException("The webhook is behind; this message waits in the database");
        }
        HttpStatusCode status = http.post()
                .uri(URI.create(url))
                .header("Idempotency-Key", message.key())
                .contentType(MediaType.APPLICATION_JSON)
                .body(message)
                .exchangeForRequiredValue((request, response) -> response.getStatusCode());
        if (!status.is2xxSuccessful()) {
            throw new IllegalStateException("The webhook answered " + status + " to " + message.key());
        }
    }

    @Scheduled(fixedDelayString = "${campus.webhook.retry-every}")
    void retry() {
        if (url.isEmpty() || executor.getQueueSize() > RETRY_BATCH) {
            return;
        }
        // Modulith retries the oldest first. Messages that failed again go to the back, or they would starve the rest.
        jdbc.sql("""
                        update EVENT_PUBLICATION set publication_date = last_resubmission_date
                        where status = 'FAILED' and publication_date < last_resubmission_date""").update();
        failed.resubmit(ResubmissionOptions.defaults().withBatchSize(RETRY_BATCH));
    }
}
