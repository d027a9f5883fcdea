package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.baton.Lease;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class EndpointTest extends Operated {

    @Test
    void aLockIsListedWithItsHolderAndWaiters() throws Exception {
        orders.pay("1", () -> {
            var waiter = baton.lock("order:v2:1").acquireAsync(Apps.WAIT);
            JsonNode lock = get("baton").at("/locks/0");
            waiter.cancel(false);

            assertThat(lock.get("name").asString()).isEqualTo("order:v2:1");
            assertThat(lock.at("/holders/0/origin/application").asString()).isEqualTo("shop");
            assertThat(lock.at("/holders/0/origin/method").asString()).endsWith("Orders.pay");
            assertThat(lock.at("/holders/0/token").asLong())
                    .isEqualTo(Lease.current().token());
            assertThat(lock.at("/holders/0/timeLeftMillis").asLong()).isBetween(30_000L, 61_000L);
            assertThat(lock.get("waiterCount").asInt()).isEqualTo(1);
            return null;
        });
    }

    @Test
    void pagesAreFilteredAndFollowTheirCursor() throws Exception {
        String[] names = IntStream.range(0, 60).mapToObj(i -> "seat:" + i).toArray(String[]::new);
        hold(names);
        hold("other");

        List<String> listed = new ArrayList<>();
        String cursor = "";
        do {
            JsonNode page = get("baton?name=SEAT&holder=shop&minAge=0s&size=20&cursor=" + cursor);
            assertThat(page.get("locks").size()).isLessThanOrEqualTo(20);
            page.get("locks").forEach(lock -> listed.add(lock.get("name").asString()));
            cursor = page.path("cursor").asString("");
        } while (!cursor.isEmpty());

        assertThat(listed).containsExactlyInAnyOrder(names);
    }

    @Test
    void revokingNeedsTheTokenThatWasSeen() throws Exception {
        long token = hold("a/b c&d").token();

        assertThat(send("DELETE", "baton?name=a%2Fb+c%26d&token=" + (token - 1)).statusCode())
                .isEqualTo(409);
        assertThat(isRevoked("a/b c&d")).isFalse();
        assertThat(send("DELETE", "baton?name=a%2Fb+c%26d&token=" + token, signedIn())
                        .statusCode())
                .isEqualTo(204);
        assertThat(isRevoked("a/b c&d")).isTrue();
    }

    @Test
    void nothingThatAnotherSiteCanSendRevokes() throws Exception {
        String revoke = "baton?name=job&token=" + hold("job").token();

        assertThat(send("GET", revoke).statusCode()).isEqualTo(200);
        assertThat(send("POST", revoke).statusCode()).isEqualTo(405);
        assertThat(send("POST", revoke + "&_method=DELETE").body()).contains("real DELETE");
        assertThat(send("OPTIONS", revoke, "Origin", "http://localhost:1", "Access-Control-Request-Method", "DELETE")
                        .headers()
                        .firstValue("Access-Control-Allow-Origin"))
                .isEmpty();
        assertThat(isRevoked("job")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "GET, size=many, size must be a whole number",
        "GET, size=501, size must be 1 to 500",
        "GET, minAge=old, minAge must be a duration",
        "GET, cursor=x, cursor must be",
        "DELETE, name=job, holder's token",
        "DELETE, name=job&token=x, token must be a whole number",
        "DELETE, name=+&token=1, must not be empty or blank"
    })
    void aBadParameterIsNamed(String method, String query, String message) throws Exception {
        HttpResponse<String> response = send(method, "baton?" + query);

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body()).contains(message);
    }

    @Test
    void healthWarnsOfEvictionAndIsDownWhileLocksAreRefused() throws Exception {
        assertThat(get("health/baton").toString()).contains("UP", "noeviction").doesNotContain("warning");
        try {
            redis.command("CONFIG", "SET", "maxmemory", "1gb");
            redis.command("CONFIG", "SET", "maxmemory-policy", "volatile-lru");
            assertThat(get("health/baton").toString()).contains("UP", "deletes held locks");

            redis.command("ACL", "SETUSER", "default", "-evalsha", "-scan");
            assertThat(get("health/baton").toString()).contains("DOWN", "evalsha");
            assertThat(send("GET", "baton").statusCode()).isEqualTo(503);
        } finally {
            redis.command("ACL", "SETUSER", "default", "+@all");
            redis.command("CONFIG", "SET", "maxmemory-policy", "noeviction");
        }
    }

    @Test
    void losingALockThatNobodyHoldsFailsTheTest() {
        hold("order:1");

        assertThatIllegalStateException()
                .isThrownBy(() -> redis.loseLock("order:*"))
                .withMessageContaining("[order:1]");
    }

    private JsonNode get(String path) throws Exception {
        return JsonMapper.shared().readTree(send("GET", path).body());
    }
}
