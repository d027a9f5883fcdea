package dev.baton.spring;

import static dev.baton.spring.Apps.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.test.simple.SimpleSpan;
import io.micrometer.tracing.test.simple.SimpleTracer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

class SpansTest {

    @AutoClose
    final ConfigurableApplicationContext app = Apps.start(Tracing.class);

    final Baton baton = app.getBean(Baton.class);
    final SimpleTracer tracer = app.getBean(SimpleTracer.class);
    final ObservationRegistry observations = app.getBean(ObservationRegistry.class);

    static class Tracing {
        @Bean
        SimpleTracer tracer() {
            return new SimpleTracer();
        }

        @Bean
        ObservationRegistry observations(Tracer tracer) {
            ObservationRegistry registry = ObservationRegistry.create();
            registry.observationConfig().observationHandler(new DefaultTracingObservationHandler(tracer));
            return registry;
        }
    }

    @Test
    void theWaitAndTheHoldLieUnderTheCallerAndTheBodyUnderTheHold() {
        Observation.createNotStarted("request", observations)
                .observe(() -> baton.lock("traced:42").call(WAIT, () -> {
                    Observation.start("query", observations).stop();
                    return null;
                }));

        List<SimpleSpan> spans = List.copyOf(tracer.getSpans());
        assertThat(spans).map(SimpleSpan::getName).containsExactly("request", "wait traced", "hold traced", "query");
        assertThat(spans.subList(1, 4))
                .map(SimpleSpan::getParentId)
                .containsExactly(
                        spans.get(0).getSpanId(),
                        spans.get(0).getSpanId(),
                        spans.get(2).getSpanId());
        assertThat(spans.get(2).getTags()).isEqualTo(Map.of("name", "traced", "outcome", "released"));
        assertThat(observations.getCurrentObservation()).isNull();
    }

    @Test
    void aBusyLockEndsItsWaitAndStartsNoHold() {
        try (var unused = Apps.RIVAL.lock("traced:43").acquire(WAIT)) {
            assertThat(baton.lock("traced:43").tryAcquire(Duration.ZERO)).isEmpty();
        }

        assertThat(tracer.onlySpan().getTags()).containsEntry("outcome", "busy");
    }
}
