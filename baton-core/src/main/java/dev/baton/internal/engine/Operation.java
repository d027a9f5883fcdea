package dev.baton.internal.engine;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import java.util.Locale;

/** One step of a ticket, as {@code lock-batch.lua} takes it. */
record Operation(Ticket ticket, Kind kind, List<String> details) {

    enum Kind {
        ACQUIRE,
        TRY,
        RENEW,
        DOWNGRADE,
        LINGER,
        RELEASE;

        private final String word = name().toLowerCase(Locale.ROOT);

        byte[] word() {
            return word.getBytes(US_ASCII);
        }

        /** Tells whether the step is a ticket's last. */
        boolean leaves() {
            return this == RELEASE || this == LINGER;
        }

        /** Tells whether the step may draw a token, and so needs its lane's counter. */
        boolean mayGrant() {
            return this != RENEW && this != LINGER;
        }
    }
}
