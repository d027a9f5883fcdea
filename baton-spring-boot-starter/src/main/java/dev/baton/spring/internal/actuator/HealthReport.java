package dev.baton.spring.internal.actuator;

import dev.baton.Baton;
import dev.baton.LockInspector;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** What the health indicator says. A risk of eviction leaves it up: taking instances out of service cures nothing. */
final class HealthReport {

    record Verdict(String status, Map<String, String> details) {}

    private static final Log LOG = LogFactory.getLog(HealthReport.class);

    private final Baton baton;
    private final AtomicBoolean warned = new AtomicBoolean();

    HealthReport(Baton baton) {
        this.baton = baton;
    }

    Verdict check() {
        LockInspector.Health health;
        try {
            health = baton.inspector().health();
        } catch (UnsupportedOperationException otherEngine) {
            return new Verdict("UNKNOWN", Map.of("reason", String.valueOf(otherEngine.getMessage())));
        }
        String problem = health.problem();
        if (problem != null) {
            return new Verdict("DOWN", Map.of("error", problem));
        }
        String policy = Objects.requireNonNullElse(health.evictionPolicy(), "unknown");
        if (!health.mayEvict()) {
            return new Verdict("UP", Map.of("evictionPolicy", policy));
        }
        String warning = "Redis deletes held locks when its memory is full, as its maxmemory-policy is " + policy
                + ". Set it to noeviction, or give locks a Redis of their own with baton.url.";
        if (warned.compareAndSet(false, true)) {
            LOG.warn(warning); // Actuator hides details by default.
        }
        return new Verdict("UP", Map.of("evictionPolicy", policy, "warning", warning));
    }
}
