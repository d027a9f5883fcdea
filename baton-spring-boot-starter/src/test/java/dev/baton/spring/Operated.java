package dev.baton.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.test.RedisServer;
import dev.baton.test.WithRedis;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.transaction.annotation.Transactional;

/** One web application with Actuator, as a user would test it, shared by the tests of what operators see. */
@SpringBootTest(
        classes = Operated.Application.class,
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = {
            "server.address=127.0.0.1",
            "spring.main.banner-mode=off",
            "spring.application.name=shop",
            "spring.data.jpa.repositories.enabled=false",
            "spring.mvc.hiddenmethod.filter.enabled=true",
            "spring.security.user.password=secret",
            "baton.url=redis://overridden-by-the-kit.invalid",
            "baton.lease=60s",
            "baton.command-timeout=20s",
            "baton.fence.enabled=true",
            "baton.metrics.names=s3-upload",
            "management.endpoints.web.exposure.include=health,baton",
            "management.endpoint.health.show-details=always",
            "management.endpoint.baton.access=unrestricted"
        })
@WithRedis
abstract class Operated {

    private static final HttpClient HTTP = HttpClient.newHttpClient();

    @EnableAutoConfiguration(exclude = HibernateJpaAutoConfiguration.class)
    @Import(Orders.class)
    static class Application {

        /** A browser with a session needs Spring Security's CSRF token; without one, only Baton's own care is left. */
        @Bean
        SecurityFilterChain security(HttpSecurity http) {
            return http.httpBasic(Customizer.withDefaults())
                    .headers(headers -> headers.frameOptions(frames -> frames.disable()))
                    .csrf(csrf -> csrf.ignoringRequestMatchers(request -> request.getRequestedSessionId() == null))
                    .build();
        }
    }

    static class Orders {
        @DistributedLock(name = "order:v2", key = "#id", maxWait = "20s")
        @Transactional
        public <T> T pay(String id, Callable<T> body) throws Exception {
            return body.call();
        }

        @SingleFlight(name = "top10", key = "#id", ttl = "1m")
        public String report(String id) {
            return id;
        }
    }

    @Autowired
    RedisServer redis;

    @Autowired
    Baton baton;

    @Autowired
    Orders orders;

    @LocalServerPort
    int port;

    private final List<Lease> leases = new ArrayList<>();

    @AfterEach
    void release() {
        leases.forEach(lease -> lease.closeAsync().exceptionally(lost -> null).join());
        redis.flush();
    }

    Lease hold(String... names) {
        Lease lease = baton.lockAll(List.of(names)).acquire(Apps.WAIT);
        leases.add(lease);
        return lease;
    }

    boolean isRevoked(String name) {
        return baton.inspector().find(name).orElseThrow().holders().get(0).revoked();
    }

    String url(String path) {
        return "http://127.0.0.1:" + port + "/actuator/" + path;
    }

    HttpResponse<String> send(String method, String path, String... headers) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url(path)))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .header("Accept", "*/*");
        return HTTP.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    static String[] signedIn() {
        return new String[] {
            "Authorization", "Basic " + Base64.getEncoder().encodeToString("user:secret".getBytes(UTF_8))
        };
    }
}
