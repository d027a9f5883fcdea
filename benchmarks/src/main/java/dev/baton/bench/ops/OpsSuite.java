package dev.baton.bench.ops;

import static dev.baton.bench.Metric.RATE;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.bench.Contender;
import dev.baton.bench.Metric;
import dev.baton.bench.Resources;
import dev.baton.bench.Sample;
import dev.baton.bench.Suite;
import dev.baton.bench.Target;
import dev.baton.bench.Trial;
import dev.baton.bench.Workload;
import dev.baton.bench.locks.LockClient;
import dev.baton.bench.locks.LockLoad;
import dev.baton.bench.matrix.App;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import dev.baton.test.RedisServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.json.JsonMapper;

/** A web application with Actuator, Prometheus's registry and the endpoint exposed, so that everything listens. */
public final class OpsSuite {

    private static final Metric COLD = new Metric("First request, ms");
    private static final Metric MEDIAN = new Metric("Median, ms");
    private static final Metric SLOWEST = new Metric("Slowest, ms");
    private static final Metric FILTERED = new Metric("Slowest by name, ms");
    private static final int REQUESTS = 20;
    private static final int CALLERS = 64;

    @EnableAutoConfiguration(
            excludeName = {
                "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration",
                "com.baomidou.lock.spring.boot.autoconfigure.LockAutoConfiguration",
                "com.baomidou.lock.spring.boot.autoconfigure.RedissonLockAutoConfiguration"
            })
    static class Application {}

    private OpsSuite() {}

    public static Suite standard() {
        return of(100_000);
    }

    public static Suite of(int heldLocks) {
        return new Suite(
                "ops",
                List.of(
                        new Workload(
                                "metered",
                                "spread, with and without meters: " + LockLoad.SPREAD.description(),
                                List.of(
                                        new Contender("baton-metered", OpsSuite::metered),
                                        new Contender("baton", OpsSuite::bare))),
                        Workload.untimed(
                                "first-page",
                                "the endpoint over HTTP, while another client holds and renews " + heldLocks + " locks",
                                List.of(new Contender("baton", resources -> firstPage(resources, heldLocks))))),
                List.of(
                        Target.of("metered", RATE, "baton-metered")
                                .over("baton")
                                .atLeast(0.95),
                        Target.of("first-page", SLOWEST, "baton").atMost(200),
                        Target.of("first-page", FILTERED, "baton").atMost(200)));
    }

    private static Trial bare(Resources resources) {
        return spread(
                resources.add(Baton.connect(resources.add(RedisServer.start()).uri())));
    }

    private static Trial metered(Resources resources) {
        ConfigurableApplicationContext app = start(resources, resources.add(RedisServer.start()));
        Trial spread = spread(app.getBean(Baton.class));
        return duration -> {
            Sample sample = spread.measure(duration);
            long holds = app.getBean(MeterRegistry.class)
                    .get("baton.lock.hold")
                    .tag("outcome", "released")
                    .timer()
                    .count();
            if (holds < sample.get(Metric.CYCLES)) {
                throw new IllegalStateException("The meters missed cycles");
            }
            return sample;
        };
    }

    private static Trial spread(Baton baton) {
        return LockLoad.SPREAD.inThisJvm(() -> LockClient.ofBaton(claim -> baton.lock(claim.name())));
    }

    private static Trial firstPage(Resources resources, int locks) throws IOException {
        RedisServer redis = resources.add(RedisServer.start());
        App.Site site = App.Site.of(start(resources, redis));
        // An application has answered some request before an operator comes, and has so started its web stack.
        site.get("/actuator");
        Baton holder = resources.add(Baton.connect(redis.uri()));
        Queue<Lease> leases = new ConcurrentLinkedQueue<>();
        resources.onClose(() -> leases.stream().map(Lease::closeAsync).toList().forEach(CompletableFuture::join));
        Race.run(CALLERS, caller -> {
                    for (int i = caller; i < locks; i += CALLERS) {
                        leases.add(holder.lock("held:" + i).acquire(LockClient.MAX_WAIT));
                    }
                    return caller;
                })
                .forEach(Outcome::get);
        return unusedDuration -> {
            double cold = millis(site, "/actuator/baton");
            double[] plain = new double[REQUESTS];
            double filtered = 0;
            for (int i = 0; i < REQUESTS; i++) {
                plain[i] = millis(site, "/actuator/baton");
                filtered = Math.max(filtered, millis(site, "/actuator/baton?name=held:" + (locks - 1 - i)));
            }
            if (Long.parseLong(redis.command("DBSIZE")) < locks) {
                throw new IllegalStateException("Locks were lost during the measurement");
            }
            Arrays.sort(plain);
            return Sample.of(COLD, cold)
                    .with(MEDIAN, plain[REQUESTS / 2])
                    .with(SLOWEST, plain[REQUESTS - 1])
                    .with(FILTERED, filtered);
        };
    }

    private static double millis(App.Site site, String path) throws IOException {
        long start = System.nanoTime();
        byte[] page = site.get(path);
        double millis = (System.nanoTime() - start) / 1e6;
        if (JsonMapper.shared().readTree(page).get("locks").isEmpty()) {
            throw new IllegalStateException(path + " listed no lock");
        }
        return millis;
    }

    private static ConfigurableApplicationContext start(Resources resources, RedisServer redis) {
        return resources.add(SpringApplication.run(
                Application.class,
                "--baton.url=" + redis.uri(),
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--spring.main.banner-mode=off",
                "--management.endpoints.web.exposure.include=baton"));
    }
}
