package dev.baton;

import dev.baton.internal.RedisAddress;
import dev.baton.internal.Settings;
import dev.baton.internal.wiring.Assembly;
import dev.baton.spi.EngineContext;
import dev.baton.spi.LockEngine;
import dev.baton.spi.ScopeHooks;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Settings for a {@link Baton}. Only the address is required. A bad value is an {@link IllegalArgumentException}. */
public final class BatonBuilder {

    private static final Pattern KEY_PREFIX = Pattern.compile("[\\w.:-]{1,64}");
    private static final Duration LONGEST = Duration.ofDays(365);

    private @Nullable RedisAddress address;
    private SslOptions ssl = SslOptions.create();
    private Duration lease = Duration.ofSeconds(10);
    private Duration commandTimeout = Duration.ofSeconds(3);
    private Duration holdWarning = Duration.ofMinutes(5);
    private @Nullable Duration maxHold;
    private Duration shutdownTimeout = Duration.ofSeconds(10);
    private String keyPrefix = "baton";
    private String application = "java";
    private @Nullable Integer replicaAcks;
    private boolean failFast = true;
    private @Nullable Executor executor;
    private Supplier<ScopeHooks> scopeHooks = () -> ScopeHooks.NONE;
    private Function<EngineContext, LockEngine> engine =
            context -> context.nativeEngine().get();

    BatonBuilder() {}

    /** Sets the address: a {@code redis://}, {@code rediss://} or {@code redis-sentinel://} URI in Lettuce's syntax. */
    public BatonBuilder uri(String uri) {
        return uri(RedisAddress.parse(uri));
    }

    /** Sets the address of one server, or of the sentinels that know it. */
    public BatonBuilder uri(RedisURI uri) {
        this.address = new RedisAddress(List.of(uri), false);
        return this;
    }

    /** Sets the address to a Redis Cluster, by the URIs of some of its nodes. */
    public BatonBuilder cluster(String... seeds) {
        return cluster(List.of(seeds).stream().map(RedisAddress::parse).toList());
    }

    /** Sets the address to a Redis Cluster, by some of its nodes. */
    public BatonBuilder cluster(List<RedisURI> seeds) {
        this.address = new RedisAddress(seeds, true);
        return this;
    }

    /** Sets the trust and key material for an address that uses TLS. The default is the JVM's. */
    public BatonBuilder ssl(SslOptions ssl) {
        this.ssl = ssl;
        return this;
    }

    /** Sets how long a lock outlives a dead holder: 10 s by default, at least 500 ms. Live holders always renew. */
    public BatonBuilder lease(Duration lease) {
        this.lease = atLeast(Duration.ofMillis(500), "lease", lease);
        return this;
    }

    /** Sets how long a single attempt, a verification or a release waits for Redis: 3 s by default. */
    public BatonBuilder commandTimeout(Duration commandTimeout) {
        this.commandTimeout = atLeast(Duration.ofMillis(10), "commandTimeout", commandTimeout);
        return this;
    }

    /** Sets how long a lease stays open before a warning names it and its holder: 5 minutes by default. */
    public BatonBuilder holdWarning(Duration holdWarning) {
        this.holdWarning = atLeast(Duration.ofMillis(100), "holdWarning", holdWarning);
        return this;
    }

    /** Sets how long a lease stays open before it is reported lost and released. By default there is no limit. */
    public BatonBuilder maxHold(Duration maxHold) {
        this.maxHold = atLeast(Duration.ofMillis(100), "maxHold", maxHold);
        return this;
    }

    /** Sets how long {@link Baton#close} waits for open leases: 10 s by default. */
    public BatonBuilder shutdownTimeout(Duration shutdownTimeout) {
        this.shutdownTimeout = atLeast(Duration.ZERO, "shutdownTimeout", shutdownTimeout);
        return this;
    }

    /** Sets the start of every key and channel: {@code baton} by default. Only equal prefixes exclude each other. */
    public BatonBuilder keyPrefix(String keyPrefix) {
        if (!KEY_PREFIX.matcher(keyPrefix).matches()) {
            throw new IllegalArgumentException(
                    "keyPrefix must be 1 to 64 letters, digits or the marks _ . : - but is '" + keyPrefix + "'");
        }
        this.keyPrefix = keyPrefix;
        return this;
    }

    /** Sets the name by which rivals and operators know this application's locks. */
    public BatonBuilder application(String application) {
        if (application.isBlank() || application.length() > 200) {
            throw new IllegalArgumentException("application must be 1 to 200 characters and not blank");
        }
        this.application = application;
        return this;
    }

    /**
     * Sets how many replicas must have a grant or renewal before it counts; 0 turns this off. The default is 1 on
     * Sentinel and Cluster where the primary has replicas, and otherwise 0.
     */
    public BatonBuilder replicaAcks(int replicaAcks) {
        if (replicaAcks < 0) {
            throw new IllegalArgumentException("replicaAcks must not be negative but is " + replicaAcks);
        }
        this.replicaAcks = replicaAcks;
        return this;
    }

    /** Sets whether {@link #build} throws when Redis is unreachable (the default), or keeps trying in the background. */
    public BatonBuilder failFast(boolean failFast) {
        this.failFast = failFast;
        return this;
    }

    /**
     * Sets where futures complete. It must not run tasks on the submitting thread, which may be an I/O thread. The
     * default is Baton's own pool of 32 threads, which grows to at most 1,024 while all of them are blocked.
     */
    public BatonBuilder executor(Executor executor) {
        this.executor = executor;
        return this;
    }

    /** For framework integration: supplies the hooks of each scoped acquisition. */
    public BatonBuilder scopeHooks(Supplier<ScopeHooks> scopeHooks) {
        this.scopeHooks = scopeHooks;
        return this;
    }

    /** Replaces or wraps the native engine. */
    public BatonBuilder engine(Function<EngineContext, LockEngine> engine) {
        this.engine = engine;
        return this;
    }

    /**
     * Connects.
     *
     * @throws IllegalStateException if no address was given
     * @throws LockUnavailableException if Redis cannot be reached and {@link #failFast} is on
     */
    public Baton build() {
        Settings settings = new Settings(
                address,
                ssl,
                lease,
                commandTimeout,
                holdWarning,
                maxHold,
                shutdownTimeout,
                keyPrefix,
                application,
                replicaAcks,
                failFast);
        return Assembly.assemble(settings, executor, scopeHooks, engine);
    }

    private static Duration atLeast(Duration least, String setting, Duration value) {
        if (value.compareTo(least) < 0 || value.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(
                    setting + " must be between " + least.toMillis() + " ms and 365 days but is " + value);
        }
        return value;
    }
}
