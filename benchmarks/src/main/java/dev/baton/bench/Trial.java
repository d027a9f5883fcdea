package dev.baton.bench;

import dev.baton.test.RedisServer;
import java.time.Duration;
import java.util.List;

/** A contender that is ready to be measured, any number of times. */
@FunctionalInterface
public interface Trial {

    /** Works for about this long. Throws if the work was wrong, which voids the contender's figures. */
    Sample measure(Duration duration) throws Exception;

    /** Adds the CPU time of these servers per cycle to the samples of a {@link Load}. */
    default Trial withRedisCpu(List<RedisServer> servers) {
        return duration -> {
            double before = cpuSeconds(servers);
            Sample sample = measure(duration);
            return sample.with(Metric.REDIS_CPU, (cpuSeconds(servers) - before) * 1e6 / sample.get(Metric.CYCLES));
        };
    }

    private static double cpuSeconds(List<RedisServer> servers) {
        return servers.stream()
                .flatMap(server -> server.command("INFO", "cpu").lines())
                .filter(line -> line.startsWith("used_cpu_sys:") || line.startsWith("used_cpu_user:"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.indexOf(':') + 1)))
                .sum();
    }
}
