package dev.baton.spring.internal.config;

import dev.baton.BatonBuilder;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/**
 * Where the application's Redis is: {@code spring.data.redis.*}, with Spring Boot's meaning. It is bound here because
 * Boot's own class moves between versions, and is absent from an application without Spring Data Redis.
 */
record RedisSettings(
        @Nullable String url,
        @DefaultValue("localhost") String host,
        @DefaultValue("6379") int port,
        @DefaultValue("0") int database,
        @Nullable String username,
        @Nullable String password,
        @DefaultValue Ssl ssl,
        @Nullable Sentinel sentinel,
        @Nullable Nodes cluster,
        @Nullable Nodes masterreplica) {

    private static final String PREFIX = "spring.data.redis";

    record Ssl(@Nullable Boolean enabled, @Nullable String bundle) {}

    record Nodes(@DefaultValue List<String> nodes) {}

    record Sentinel(
            @Nullable String master,
            @DefaultValue List<String> nodes,
            @Nullable String username,
            @Nullable String password) {}

    static RedisSettings bind(Environment environment) {
        return Binder.get(environment).bindOrCreate(PREFIX, RedisSettings.class);
    }

    static boolean areSet(Environment environment) {
        return Binder.get(environment).bind(PREFIX, RedisSettings.class).isBound();
    }

    /** Returns the TLS material that the settings name, or null for the JVM's own. */
    @Nullable
    SslBundle sslBundle(Supplier<SslBundles> bundles) {
        return usesTls() && StringUtils.hasLength(ssl.bundle()) ? bundles.get().getBundle(ssl.bundle()) : null;
    }

    void applyTo(BatonBuilder builder, @Nullable SslBundle bundle) {
        if (bundle != null) {
            builder.ssl(sslOptions(bundle));
        }
        RedisURI server = server();
        if (sentinel != null) {
            builder.uri(throughSentinels(sentinel, server));
        } else if (cluster != null && !cluster.nodes().isEmpty()) {
            builder.cluster(cluster.nodes().stream()
                    .map(node -> node("cluster", node, server)
                            .withAuthentication(server)
                            .build())
                    .toList());
        } else if (masterreplica != null && !masterreplica.nodes().isEmpty()) {
            throw new IllegalArgumentException(
                    PREFIX + ".masterreplica does not say which node is the primary. Name it in baton.url.");
        } else {
            builder.uri(server);
        }
    }

    /** Leaves out the passwords. */
    @Override
    public String toString() {
        return PREFIX;
    }

    private boolean usesTls() {
        return Objects.requireNonNullElse(ssl.enabled(), StringUtils.hasLength(ssl.bundle()));
    }

    private RedisURI server() {
        RedisURI server = StringUtils.hasText(url)
                ? parseUrl(url.strip())
                : authenticated(RedisURI.Builder.redis(host.strip(), port), username, password)
                        .withDatabase(database)
                        .build();
        server.setSsl(server.isSsl() || usesTls());
        return server;
    }

    @SuppressWarnings("UnusedException") // The parser's message repeats the URL, with its password.
    private static RedisURI parseUrl(String url) {
        try {
            return RedisURI.create(url);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(PREFIX
                    + ".url must have the form redis[s]://[[user]:password@]host[:port][/database], percent-encoded");
        }
    }

    private static RedisURI throughSentinels(Sentinel sentinel, RedisURI server) {
        if (!StringUtils.hasText(sentinel.master()) || sentinel.nodes().isEmpty()) {
            throw new IllegalArgumentException(PREFIX + ".sentinel needs both master and nodes");
        }
        RedisURI.Builder uri = RedisURI.builder()
                .withSentinelMasterId(sentinel.master())
                .withAuthentication(server)
                .withDatabase(server.getDatabase())
                .withSsl(server.isSsl());
        for (String node : sentinel.nodes()) {
            uri.withSentinel(authenticated(node("sentinel", node, server), sentinel.username(), sentinel.password())
                    .build());
        }
        return uri.build();
    }

    private static RedisURI.Builder node(String topology, String node, RedisURI server) {
        int colon = node.lastIndexOf(':');
        String port = node.substring(colon + 1).strip();
        if (colon < 1 || !port.matches("[0-9]{1,5}")) {
            throw new IllegalArgumentException(PREFIX + "." + topology + ".nodes must each have the form host:port");
        }
        return RedisURI.Builder.redis(node.substring(0, colon).strip(), Integer.parseInt(port))
                .withSsl(server.isSsl());
    }

    private static RedisURI.Builder authenticated(
            RedisURI.Builder uri, @Nullable String username, @Nullable String password) {
        if (StringUtils.hasText(username)) {
            return uri.withAuthentication(username, Objects.requireNonNullElse(password, ""));
        }
        return StringUtils.hasLength(password) ? uri.withPassword(password.toCharArray()) : uri;
    }

    private static SslOptions sslOptions(SslBundle bundle) {
        SslOptions.Builder options = SslOptions.builder()
                .keyManager(bundle.getManagers().getKeyManagerFactory())
                .trustManager(bundle.getManagers().getTrustManagerFactory());
        String[] ciphers = bundle.getOptions().getCiphers();
        String[] protocols = bundle.getOptions().getEnabledProtocols();
        if (ciphers != null) {
            options.cipherSuites(ciphers);
        }
        if (protocols != null) {
            options.protocols(protocols);
        }
        return options.build();
    }
}
