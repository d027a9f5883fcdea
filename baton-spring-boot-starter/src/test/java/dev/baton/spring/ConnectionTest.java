package dev.baton.spring;

import static dev.baton.spring.Apps.REDIS;
import static dev.baton.spring.Apps.WAIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.LockUnavailableException;
import dev.baton.NamedLock;
import dev.baton.spring.internal.config.BatonAutoConfiguration;
import dev.baton.test.Ports;
import dev.baton.test.Programs;
import dev.baton.test.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The application's usual Redis settings lead to the right server. */
class ConnectionTest {

    @AutoClose
    static final RedisServer SECURED = RedisServer.start("--user", "app", "on", ">p@ss", "~*", "&*", "+@all");

    static class Details {
        @Bean
        DataRedisConnectionDetails details() {
            return new DataRedisConnectionDetails() {
                @Override
                public Standalone getStandalone() {
                    return Standalone.of("127.0.0.1", SECURED.port(), 5);
                }

                @Override
                public String getUsername() {
                    return "app";
                }

                @Override
                public String getPassword() {
                    return "p@ss";
                }
            };
        }
    }

    /** Has its bundle where Spring Boot 3.5 keeps it. */
    public record TlsServer(String getHost, int getPort, SslBundle getSslBundle)
            implements DataRedisConnectionDetails.Standalone {}

    static class TlsDetails {
        @Bean
        DataRedisConnectionDetails details(@Value("${spring.data.redis.port}") int port, SslBundles bundles) {
            return new DataRedisConnectionDetails() {
                @Override
                public Standalone getStandalone() {
                    return new TlsServer("127.0.0.1", port, bundles.getBundle("redis"));
                }
            };
        }
    }

    static class OwnFactory {
        @Bean
        LettuceConnectionFactory factory() {
            return new LettuceConnectionFactory("127.0.0.1", SECURED.port());
        }
    }

    static class Prefixing {
        @Bean
        BatonCustomizer prefix() {
            return builder -> builder.keyPrefix("customized");
        }
    }

    @Test
    void hostCredentialsAndDatabase() {
        assertLocksIn(SECURED, 3, "port=" + SECURED.port(), "username=app", "password=p@ss", "database=3");
    }

    @Test
    void aUrlWinsOverTheHost() {
        assertLocksIn(SECURED, 4, "url=redis://app:p%40ss@127.0.0.1:" + SECURED.port() + "/4");
    }

    @Test
    void aConnectionDetailsBeanWinsOverProperties() {
        try (var app = Apps.start(Details.class)) {
            assertLocksIn(SECURED, 5, app);
        }
    }

    @Test
    void locksCanHaveARedisOfTheirOwn() {
        try (var app = Apps.start(List.of("baton.url=" + SECURED.uri() + "/6"), Details.class)) {
            assertLocksIn(SECURED, 6, app);
        }
    }

    @Test
    void aCustomizerHasTheLastWord() {
        try (var app = Apps.start(List.of("baton.key-prefix=configured"), Prefixing.class);
                Lease unused = app.getBean(Baton.class).lock("a").acquire(WAIT)) {
            assertThat(REDIS.keys("customized:*")).isNotEmpty();
        }
    }

    @Test
    void theApplicationStartsWhileRedisIsDown() {
        try (RedisServer redis = RedisServer.start()) {
            redis.stop();
            String url = "baton.url=" + redis.uri();
            assertThatThrownBy(() -> Apps.start(List.of(url, "baton.fail-fast=true")))
                    .hasStackTraceContaining("LockUnavailableException");
            try (var app = Apps.start(List.of(url))) {
                NamedLock lock = app.getBean(Baton.class).lock("a");
                assertThatThrownBy(() -> lock.acquire(Duration.ofMillis(100)))
                        .isInstanceOf(LockUnavailableException.class);
                redis.restart();
                await().atMost(WAIT).ignoreExceptions().until(() -> lock.call(WAIT, () -> true));
            }
        }
    }

    @Test
    void tlsWithAnSslBundle(@TempDir Path folder) throws Exception {
        Path store = folder.resolve("redis.p12");
        List<String> keytool = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool"));
        keytool.addAll(List.of("-genkeypair", "-alias", "redis", "-keyalg", "EC", "-dname", "CN=redis"));
        keytool.addAll(List.of("-ext", "san=ip:127.0.0.1", "-storepass", "secret", "-keystore", store.toString()));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), "secret".toCharArray());
        String certificate =
                pem(folder, "CERTIFICATE", keys.getCertificate("redis").getEncoded());
        String key = pem(
                folder,
                "PRIVATE KEY",
                keys.getKey("redis", "secret".toCharArray()).getEncoded());
        String port = String.valueOf(Ports.free());
        Programs.require("redis-server"); // The bundled one has no TLS.

        List<String> settings = List.of(
                "spring.data.redis.port=" + port,
                "spring.data.redis.ssl.bundle=redis",
                "spring.ssl.bundle.pem.redis.keystore.certificate=file:" + certificate,
                "spring.ssl.bundle.pem.redis.keystore.private-key=file:" + key,
                "spring.ssl.bundle.pem.redis.truststore.certificate=file:" + certificate);
        try (RedisServer redis = RedisServer.start(
                        "--tls-port",
                        port,
                        "--tls-cert-file",
                        certificate,
                        "--tls-key-file",
                        key,
                        "--tls-ca-cert-file",
                        certificate);
                var byProperties =
                        Apps.prepare(settings, List.of(SslAutoConfiguration.class, DataRedisAutoConfiguration.class));
                var byDetails = Apps.prepare(settings, List.of(SslAutoConfiguration.class), TlsDetails.class)) {
            for (var app : List.of(byProperties, byDetails)) {
                app.refresh();
                assertLocksIn(redis, 0, app);
            }
        }
    }

    @Test
    void aConnectionFactoryWithAnAddressThatNoSettingNamesFailsStartUp() {
        try (var app = new AnnotationConfigApplicationContext()) {
            // Invalid, so that Baton would not go on to dial the default address.
            TestPropertyValues.of("baton.lease=1ms").applyTo(app);
            app.register(OwnFactory.class, BatonAutoConfiguration.class);
            assertThatThrownBy(app::refresh).hasMessageContainingAll("127.0.0.1:" + SECURED.port(), "baton.url");
        }
    }

    @Test
    void sentinel() {
        try (RedisServer sentinel = RedisServer.startWithConfig(
                List.of("sentinel monitor main 127.0.0.1 " + SECURED.port() + " 1"), "--sentinel")) {
            assertLocksIn(
                    SECURED,
                    7,
                    "sentinel.master=main",
                    "sentinel.nodes=127.0.0.1:" + sentinel.port(),
                    "database=7",
                    "username=app",
                    "password=p@ss");
        }
    }

    @Test
    void cluster() {
        try (RedisServer node = RedisServer.start("--cluster-enabled", "yes", "--cluster-announce-ip", "127.0.0.1")) {
            node.command(Stream.concat(
                            Stream.of("CLUSTER", "ADDSLOTS"),
                            IntStream.range(0, 16384).mapToObj(String::valueOf))
                    .toArray(String[]::new));
            await().atMost(WAIT).until(() -> node.command("CLUSTER", "INFO").contains("cluster_state:ok"));
            assertLocksIn(node, 0, "cluster.nodes=127.0.0.1:" + node.port());
        }
    }

    private static void assertLocksIn(RedisServer server, int database, String... redisProperties) {
        try (var app = Apps.start(Stream.of(redisProperties)
                .map(each -> "spring.data.redis." + each)
                .toList())) {
            assertLocksIn(server, database, app);
            if (Stream.of(redisProperties).anyMatch(each -> each.contains("app"))) {
                assertThat(server.command("CLIENT", "LIST")).contains("user=app");
            }
        }
    }

    private static void assertLocksIn(RedisServer server, int database, ConfigurableApplicationContext app) {
        server.flush();
        try (Lease unused = app.getBean(Baton.class).lock("connected").acquire(WAIT)) {
            assertThat(server.command("INFO", "keyspace")).contains("db" + database + ":");
        }
    }

    private static String pem(Path folder, String type, byte[] der) throws IOException {
        String text = "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                .formatted(type, Base64.getMimeEncoder().encodeToString(der));
        return Files.writeString(Files.createTempFile(folder, "redis", ".pem"), text)
                .toString();
    }
}
