package dev.baton.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.test.Jdks;
import dev.baton.test.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One process of the application that is made of the README's Spring snippets, built and run on one JDK. */
final class Shop implements AutoCloseable {

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final int port = Ports.free();
    private final Path jar;
    private final Program program;

    /** Builds it, and starts it without waiting. */
    Shop(Installation baton, String boot, int java, String redisUri, String databaseUrl) throws IOException {
        Readme readme = baton.readme();
        Path jdk = Installation.jdk(java);
        String release = Jdks.find(java).isPresent() ? Integer.toString(java) : "17";
        Project project = baton.project(
                "spring",
                Map.of("boot", boot, "java", release, "dependency", readme.block("xml", "baton-spring-boot-starter")));
        project.paste(readme.block("java", "@DistributedLock"));
        project.paste(readme.block("java", "@SingleFlight"));
        project.write(
                "src/main/resources/application.properties",
                readme.blockWithRedisAt("properties", redisUri) + """
                spring.threads.virtual.enabled=true
                spring.datasource.url=%s
                spring.datasource.username=sa
                spring.jpa.hibernate.ddl-auto=none
                server.address=127.0.0.1
                server.port=%d
                management.endpoints.web.exposure.include=health,baton,metrics
                management.endpoint.health.show-components=always
                """.formatted(databaseUrl, port));
        project.maven(jdk, "package");
        jar = project.file("target/shop.jar");
        program = Program.java(jdk, "-jar", jar.toString());
    }

    void awaitReady() throws IOException {
        program.awaitOutput("Started Shop");
    }

    Path jar() {
        return jar;
    }

    String get(String path) {
        return send(path).join();
    }

    CompletableFuture<String> send(String path) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Duration.ofMinutes(1))
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).thenApply(response -> {
            assertThat(response.statusCode())
                    .as("%s gave %s", path, response.body())
                    .isEqualTo(200);
            return response.body();
        });
    }

    @Override
    public void close() {
        program.close();
    }
}
