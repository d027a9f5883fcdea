package dev.baton.spring.internal.actuator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.baton.Baton;
import dev.baton.LockInspector;
import dev.baton.LockQuery;
import dev.baton.LockUnavailableException;
import dev.baton.spring.internal.monitor.RecentWaits;
import java.security.Principal;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.lang.Nullable;
import org.springframework.util.MimeType;
import org.springframework.util.StringUtils;

/** {@code /actuator/baton}. Parameters come in as text, so that a bad one gets an answer that names it. */
@WebEndpoint(id = "baton", defaultAccess = Access.READ_ONLY)
@SuppressWarnings("deprecation") // Spring Boot 3.5 knows an optional parameter by Spring's @Nullable alone.
public final class BatonEndpoint {

    public record Listing(
            List<LockView> locks, @Nullable String cursor, boolean revocable, RecentWaits.Activity activity)
            implements OperationResponseBody {}

    public record Problem(String error) implements OperationResponseBody {}

    private final Baton baton;
    private final RecentWaits waits;
    private final @Nullable String whyNotRevocable;
    private final ConsolePage console = new ConsolePage();

    BatonEndpoint(Baton baton, RecentWaits waits, @Nullable String whyNotRevocable) {
        this.baton = baton;
        this.waits = waits;
        this.whyNotRevocable = whyNotRevocable;
    }

    @ReadOperation
    public WebEndpointResponse<Object> locks(
            @Nullable String name,
            @Nullable String holder,
            @Nullable String minAge,
            @Nullable String size,
            @Nullable String cursor) {
        return answering(() -> {
            LockQuery all = LockQuery.all();
            LockInspector.Page page = baton.inspector()
                    .list(new LockQuery(
                            requireNonNullElse(name, ""),
                            requireNonNullElse(holder, ""),
                            parsed(
                                    "minAge",
                                    "a duration such as 30s",
                                    minAge,
                                    DurationStyle::detectAndParse,
                                    all.minAge()),
                            parsed("size", "a whole number", size, Integer::valueOf, all.size()),
                            StringUtils.hasText(cursor) ? cursor : null));
            return new WebEndpointResponse<>(new Listing(
                    page.locks().stream().map(LockView::of).toList(),
                    page.cursor(),
                    whyNotRevocable == null,
                    waits.activity()));
        });
    }

    @ReadOperation(produces = "text/html")
    public WebEndpointResponse<String> console(@Selector String page) {
        return page.equals("console")
                ? new WebEndpointResponse<>(console.render(), new MimeType("text", "html", UTF_8))
                : new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND);
    }

    /**
     * A {@code DELETE}, which a browser sends for another site only if CORS allows that. A write operation would also
     * take a {@code POST} with no body, which any page can send.
     *
     * @param _method present if Spring's hidden-method filter has turned a form's {@code POST} into this request
     */
    @DeleteOperation
    public WebEndpointResponse<Object> revoke(
            SecurityContext caller, @Nullable String name, @Nullable String token, @Nullable String _method) {
        if (whyNotRevocable != null) {
            return problem(403, whyNotRevocable);
        } else if (_method != null) {
            return problem(403, "Revoking needs a real DELETE request");
        } else if (name == null || !StringUtils.hasText(token)) {
            return problem(400, "Revoking needs the lock's name and its holder's token");
        }
        Principal user = caller.getPrincipal();
        String operator = user == null ? "An anonymous Actuator user" : "Actuator user '" + user.getName() + "'";
        return answering(() ->
                baton.inspector().revoke(name, parsed("token", "a whole number", token, Long::valueOf, 0L), operator)
                        ? new WebEndpointResponse<>(WebEndpointResponse.STATUS_NO_CONTENT)
                        : problem(409, "No holder of this lock has that token any more. Nothing was revoked."));
    }

    private static <T> T parsed(
            String parameter, String form, @Nullable String text, Function<String, T> parser, T absent) {
        try {
            return text == null || text.isBlank() ? absent : parser.apply(text.strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(parameter + " must be " + form, e);
        }
    }

    private static WebEndpointResponse<Object> answering(Supplier<WebEndpointResponse<Object>> operation) {
        try {
            return operation.get();
        } catch (IllegalArgumentException e) {
            return problem(400, e.getMessage());
        } catch (UnsupportedOperationException e) {
            return problem(501, e.getMessage());
        } catch (LockUnavailableException e) {
            return problem(503, e.getMessage());
        }
    }

    private static WebEndpointResponse<Object> problem(int status, @Nullable String error) {
        return new WebEndpointResponse<>(new Problem(String.valueOf(error)), status);
    }
}
