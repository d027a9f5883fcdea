package dev.baton.campus.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A client of one instance, which calls as any demo user. */
public final class Api {

    public static final JsonMapper JSON = JsonMapper.shared();

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Map<String, String> TOKENS = new ConcurrentHashMap<>();

    private final String url;
    private final Function<String, String> tokens;

    public Api(int port) {
        url = "http://127.0.0.1:" + port;
        tokens = user -> TOKENS.computeIfAbsent(
                user,
                name -> send(request("/demo/tokens/" + name).POST(HttpRequest.BodyPublishers.noBody()))
                        .expect(200)
                        .text());
    }

    /** Calls with tokens from elsewhere than the demo profile. */
    public Api(int port, Function<String, String> tokens) {
        this.url = "http://127.0.0.1:" + port;
        this.tokens = tokens;
    }

    public String url() {
        return url;
    }

    public String token(String user) {
        return tokens.apply(user);
    }

    public Reply get(String user, String path) {
        return send(request(user, path));
    }

    public Reply post(String user, String path) {
        return post(user, path, "");
    }

    /** Sends a string as it is, and any other body as JSON. */
    public Reply post(String user, String path, Object body) {
        String json = body instanceof String text ? text : JSON.writeValueAsString(body);
        return send(request(user, path).POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    public Reply createProject(int team) {
        return post("member-" + team, "/api/projects", Map.of("title", "Project " + team));
    }

    public Reply help(int giver, int receiver) {
        return post("member-" + giver, "/api/help", Map.of("term", 1, "number", receiver));
    }

    /** Follows a list's cursors to its end. */
    public List<JsonNode> all(String user, String path) {
        return all(user, path, 100);
    }

    public List<JsonNode> all(String user, String path, int pageSize) {
        List<JsonNode> items = new ArrayList<>();
        String cursor = "";
        JsonNode page;
        do {
            page = get(user, path + "?size=" + pageSize + "&cursor=" + cursor)
                    .expect(200)
                    .json();
            page.get("items").forEach(items::add);
            cursor = page.get("nextCursor").asString();
        } while (page.get("hasNext").asBoolean());
        return items;
    }

    public HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(url + path)).timeout(Duration.ofMinutes(2));
    }

    public HttpRequest.Builder request(String user, String path) {
        return request(path)
                .header("Authorization", "Bearer " + token(user))
                .header("Content-Type", "application/json");
    }

    public Reply send(HttpRequest.Builder request) {
        try {
            return new Reply(HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    public static final class UnexpectedReply extends RuntimeException {

        private static final long serialVersionUID = 1L;

        private final int status;

        UnexpectedReply(int expected, Reply reply) {
            super("Expected " + expected + " but got " + reply);
            status = reply.status();
        }

        public int status() {
            return status;
        }
    }

    public record Reply(HttpResponse<String> response) {

        public int status() {
            return response.statusCode();
        }

        public String text() {
            return response.body();
        }

        public JsonNode json() {
            return JSON.readTree(text());
        }

        public String field(String name) {
            return json().path(name).asString();
        }

        public long id() {
            return json().get("id").asLong();
        }

        public String header(String name) {
            return response.headers().firstValue(name).orElse(null);
        }

        public Reply expect(int status) {
            if (status() != status) {
                throw new UnexpectedReply(status, this);
            }
            return this;
        }

        @Override
        public String toString() {
            return status() + " from " + response.request() + ": " + text();
        }
    }
}
