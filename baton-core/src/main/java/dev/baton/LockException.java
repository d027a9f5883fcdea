package dev.baton;

import org.jspecify.annotations.Nullable;

/** One of the four ways in which locking fails. */
public abstract sealed class LockException extends RuntimeException
        permits LockBusyException, LockUnavailableException, LockLostException, LockInterruptedException {

    private static final long serialVersionUID = 1L;

    LockException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
