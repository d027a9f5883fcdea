package dev.baton.spring.internal.monitor;

import dev.baton.LockBusyException;
import dev.baton.LockInterruptedException;
import dev.baton.LockUnavailableException;
import java.util.Locale;
import java.util.concurrent.CancellationException;

/** How a wait ended. */
enum WaitOutcome {
    ACQUIRED,
    BUSY,
    UNAVAILABLE,
    CANCELLED,
    ERROR;

    final String tag = name().toLowerCase(Locale.ROOT);

    static WaitOutcome of(Throwable failure) {
        if (failure instanceof LockBusyException) {
            return BUSY;
        } else if (failure instanceof LockUnavailableException) {
            return UNAVAILABLE;
        }
        return failure instanceof LockInterruptedException || failure instanceof CancellationException
                ? CANCELLED
                : ERROR;
    }
}
