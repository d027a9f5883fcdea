package dev.baton.internal;

import io.lettuce.core.SslOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The builder's values, validated. */
public record Settings(
        @Nullable RedisAddress address,
        SslOptions ssl,
        Duration lease,
        Duration commandTimeout,
        Duration holdWarning,
        @Nullable Duration maxHold,
        Duration shutdownTimeout,
        String keyPrefix,
        String application,
        @Nullable Integer replicaAcks,
        boolean failFast) {}
