package dev.baton.bench.spring;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.bench.Load;
import dev.baton.bench.Metric;
import dev.baton.bench.Resources;
import dev.baton.bench.Sample;
import dev.baton.bench.Trial;
import dev.baton.spi.Attempt;
import dev.baton.spi.Hold;
import dev.baton.spi.LockEngine;
import dev.baton.spi.LockRequest;
import dev.baton.spring.BatonCustomizer;
import dev.baton.spring.DistributedLock;
import dev.baton.spring.internal.config.BatonAutoConfiguration;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;

/** The proxy, the key expression and the advice. Redis is left out: its round trips vary by more than they cost. */
final class AnnotationCost {

    static final Metric ADDED = new Metric("Added, us");
    private static final Metric ANNOTATED = new Metric("Annotated, us");
    private static final Metric PROGRAMMATIC = new Metric("Programmatic, us");
    private static final Duration WAIT = Duration.ofSeconds(5);

    private AnnotationCost() {}

    record Order(long id) {}

    static class Service {
        @DistributedLock(name = "order", key = "#order.id")
        String annotated(Order order) {
            return Lease.current().name();
        }

        @Bean
        static BatonCustomizer instantEngine() {
            return builder -> builder.engine(context -> new InstantEngine());
        }
    }

    static Trial open(Resources resources) {
        var app = resources.add(new AnnotationConfigApplicationContext(Service.class, BatonAutoConfiguration.class));
        Service service = app.getBean(Service.class);
        Baton baton = app.getBean(Baton.class);
        Trial annotated = trial(id -> service.annotated(new Order(id)));
        Trial programmatic = trial(
                id -> baton.lock("order:" + id).call(WAIT, () -> Lease.current().name()));
        return duration -> {
            Sample with = annotated.measure(duration.dividedBy(2));
            Sample without = programmatic.measure(duration.dividedBy(2));
            return Sample.of(PROGRAMMATIC, micros(without))
                    .with(ANNOTATED, micros(with))
                    .with(ADDED, micros(with) - micros(without))
                    .with(Metric.COMPILING, with.get(Metric.COMPILING) + without.get(Metric.COMPILING));
        };
    }

    private static Trial trial(LongFunction<String> call) {
        return Load.ofThreads(1, caller -> {
            long id = System.nanoTime() & 0xFFFFF;
            if (!call.apply(id).equals("order:" + id)) {
                throw new AssertionError("The wrong lock was held");
            }
            return 0;
        });
    }

    private static double micros(Sample sample) {
        return 1e6 / sample.get(Metric.RATE);
    }

    /** Grants everything. It is its own attempt and hold. */
    private static final class InstantEngine implements LockEngine, Attempt, Hold {

        private static final CompletableFuture<Void> DONE = CompletableFuture.allOf();

        @Override
        public Attempt attempt(LockRequest request, Consumer<String> onLoss) {
            return this;
        }

        @Override
        public CompletableFuture<Hold> result() {
            return CompletableFuture.completedFuture(this);
        }

        @Override
        public void giveUp() {}

        @Override
        public long token() {
            return 1;
        }

        @Override
        public boolean isHeld() {
            return true;
        }

        @Override
        public CompletableFuture<Void> verify() {
            return DONE;
        }

        @Override
        public CompletableFuture<Void> downgrade() {
            return DONE;
        }

        @Override
        public CompletableFuture<Void> release(Duration delay) {
            return DONE;
        }

        @Override
        public void close() {}
    }
}
