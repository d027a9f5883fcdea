package dev.baton.spring.internal.config;

import dev.baton.BatonBuilder;
import dev.baton.spring.internal.cache.CacheSettings;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code baton.*} settings. A misspelt one fails start-up.
 *
 * @param url Redis URL for locks alone, in place of the spring.data.redis settings.
 * @param maxWait How long an annotated method waits for its lock, unless the annotation says.
 * @param lease How long a lock outlives a dead holder. Live holders always renew.
 * @param commandTimeout How long a single attempt, a verification or a release waits for Redis.
 * @param holdWarning How long a lease stays open before a warning names it and its holder.
 * @param maxHold How long a lease stays open before it is reported lost and released. No limit by default.
 * @param shutdownTimeout How long shutdown waits for bodies that still hold locks.
 * @param keyPrefix Start of every Redis key and channel. Only equal prefixes exclude each other.
 * @param application Name by which rivals and operators know this application's locks. Defaults to
 *     spring.application.name.
 * @param replicaAcks How many replicas must have a grant before it counts. Defaults to 1 on Sentinel and Cluster where
 *     the primary has replicas, and otherwise to 0.
 * @param failFast Whether start-up fails while Redis is unreachable.
 * @param engine Whose locks to take: Baton's own, Redisson's, or both during a rolling upgrade.
 */
@ConfigurationProperties(prefix = BatonProperties.PREFIX, ignoreUnknownFields = false)
record BatonProperties(
        @Nullable String url,
        @DefaultValue("5s") Duration maxWait,
        @DefaultValue("10s") Duration lease,
        @DefaultValue("3s") Duration commandTimeout,
        @DefaultValue("5m") Duration holdWarning,
        @Nullable Duration maxHold,
        @DefaultValue("10s") Duration shutdownTimeout,
        @DefaultValue("baton") String keyPrefix,
        @Nullable String application,
        @Nullable Integer replicaAcks,
        @DefaultValue("false") boolean failFast,
        @DefaultValue("native") EngineChoice.Engine engine,
        @DefaultValue @NestedConfigurationProperty RedissonSettings redisson,
        @DefaultValue Transactions transactions,
        @DefaultValue Fence fence,
        @DefaultValue Metrics metrics,
        @DefaultValue @NestedConfigurationProperty CacheSettings cache) {

    static final String PREFIX = "baton";

    BatonProperties {
        if (maxWait.isNegative()) {
            throw new IllegalArgumentException("baton.max-wait must not be negative but is " + maxWait);
        }
    }

    void applyTo(BatonBuilder builder) {
        apply("lease", lease, builder::lease);
        apply("command-timeout", commandTimeout, builder::commandTimeout);
        apply("hold-warning", holdWarning, builder::holdWarning);
        apply("max-hold", maxHold, builder::maxHold);
        apply("shutdown-timeout", shutdownTimeout, builder::shutdownTimeout);
        apply("key-prefix", keyPrefix, builder::keyPrefix);
        apply("application", application, builder::application);
        apply("replica-acks", replicaAcks, builder::replicaAcks);
        apply("url", url, builder::uri);
        builder.failFast(failFast);
    }

    /** Leaves out the URL, which may hold a password. */
    @Override
    public String toString() {
        return "BatonProperties";
    }

    private static <T> void apply(String setting, @Nullable T value, Consumer<T> setter) {
        try {
            if (value != null) {
                setter.accept(value);
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(PREFIX + "." + setting + " is invalid: " + e.getMessage(), e);
        }
    }

    /**
     * Rules for locks and transactions.
     *
     * @param join Whether every lock may be taken inside a running transaction. Meant for transactional tests.
     */
    record Transactions(@DefaultValue("false") boolean join) {}

    /**
     * Meters and traces.
     *
     * @param names Names of programmatic locks to use as tags exactly as written, as the annotations' names are.
     */
    record Metrics(@DefaultValue List<String> names) {}

    /**
     * The SQL fence.
     *
     * @param enabled Whether each writing transaction under an exclusive lock first records its token in the database.
     * @param createTable Whether to create the table baton_fence if it is missing after the application's migrations.
     * @param retention How long the row of an unused lock stays in the table.
     */
    record Fence(
            @DefaultValue("false") boolean enabled,
            @DefaultValue("true") boolean createTable,
            @DefaultValue("1h") Duration retention) {

        Fence {
            if (retention.compareTo(Duration.ofSeconds(1)) < 0 || retention.toDays() > 365) {
                throw new IllegalArgumentException("baton.fence.retention must be 1 s to 365 days but is " + retention);
            }
        }
    }
}
