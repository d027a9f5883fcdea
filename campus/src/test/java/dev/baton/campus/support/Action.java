package dev.baton.campus.support;

import dev.baton.campus.support.Api.Reply;
import java.util.List;
import java.util.Locale;

/** The specification's table of actions, as a model against which to check what really happened. */
public enum Action {
    ACCEPT("WAITING", "EXPECTED", "accepted junior", "accepted senior"),
    REFUSE("WAITING", "REFUSE", "refused junior"),
    CANCEL("WAITING", "CANCEL", "cancelled senior"),
    AUTO_CANCEL("WAITING", "CANCEL", "expired junior"),
    DONE("EXPECTED", "DONE"),
    AUTO_DONE("EXPECTED", "DONE"),
    FINISH_MESSAGE("EXPECTED DONE", null, "finished junior", "finished senior"),
    ADMIN_REFUND("WAITING EXPECTED DONE", "CANCEL");

    private final String from;
    final String to;

    @SuppressWarnings("ImmutableEnumChecker") // It comes from List.of.
    final List<String> notifications;

    Action(String from, String to, String... notifications) {
        this.from = from;
        this.to = to;
        this.notifications = List.of(notifications);
    }

    public boolean appliesTo(String status) {
        return from.contains(status);
    }

    /** A job answers 200 whether or not it changed a given record. */
    public boolean isJob() {
        return this == AUTO_CANCEL || this == AUTO_DONE || this == FINISH_MESSAGE;
    }

    public Reply send(Api api, Booking booking) {
        return switch (this) {
            case ACCEPT -> booking.accept(api);
            case REFUSE -> booking.refuse(api);
            case CANCEL -> booking.cancel(api);
            case DONE -> booking.done(api);
            case ADMIN_REFUND -> booking.refund(api);
            case AUTO_CANCEL, AUTO_DONE, FINISH_MESSAGE ->
                api.post("admin", "/api/jobs/" + name().toLowerCase(Locale.ROOT).replace('_', '-'));
        };
    }
}
