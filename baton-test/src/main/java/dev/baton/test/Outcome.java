package dev.baton.test;

import org.jspecify.annotations.Nullable;

/**
 * How one caller of a {@link Race} ended.
 *
 * @param value what it returned; null if it threw
 * @param exception what it threw; null if it returned
 */
public record Outcome<T extends @Nullable Object>(
        @Nullable T value, @Nullable Throwable exception) {

    public boolean succeeded() {
        return exception == null;
    }

    public boolean failed() {
        return exception != null;
    }

    /** Returns the value, or fails the test with the caller's exception as the cause. */
    public @Nullable T get() {
        if (exception != null) {
            throw new AssertionError("The caller threw " + exception, exception);
        }
        return value;
    }
}
