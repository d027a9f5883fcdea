package dev.baton.test;

import org.jspecify.annotations.Nullable;

/** The faults in force on one kind of connection. Guarded by the {@link Network}'s monitor. */
final class Conditions {

    boolean cut;
    boolean requestsHeld;
    boolean repliesHeld;
    long delayNanos;
    /** One instance may be armed on both kinds, so that only one of them drops a reply. */
    @Nullable
    Drop drop;

    void clear() {
        cut = false;
        requestsHeld = false;
        repliesHeld = false;
        delayNanos = 0;
        drop = null;
    }

    /** A reply to drop, once. */
    static final class Drop {
        private final String requestText;
        private boolean used;

        Drop(String requestText) {
            this.requestText = requestText;
        }

        boolean claim(String request) {
            if (used || !request.contains(requestText)) {
                return false;
            }
            used = true;
            return true;
        }
    }
}
