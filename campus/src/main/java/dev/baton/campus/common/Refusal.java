package dev.baton.campus.common;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** A request that the application turns down. The reason is shown to the caller. */
public final class Refusal extends ResponseStatusException {

    private static final long serialVersionUID = 1L;

    private Refusal(HttpStatus status, String reason) {
        super(status, reason);
    }

    public static Refusal invalid(String reason) {
        return new Refusal(HttpStatus.BAD_REQUEST, reason);
    }

    /** Also the answer for someone else's record, so that nobody learns that it exists. */
    public static Refusal notFound(String what) {
        return new Refusal(HttpStatus.NOT_FOUND, what + " was not found");
    }

    public static Refusal conflict(String reason) {
        return new Refusal(HttpStatus.CONFLICT, reason);
    }

    public static Refusal wrongState(String what, Enum<?> state, String action) {
        Refusal refusal = conflict(what + " is " + state + ", so it cannot be " + action);
        refusal.getBody().setProperty("state", state);
        return refusal;
    }
}
