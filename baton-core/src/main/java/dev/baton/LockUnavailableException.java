package dev.baton;

import org.jspecify.annotations.Nullable;

/** Redis did not answer or refused the command, or Baton is closed. It says nothing of who holds the lock. */
public final class LockUnavailableException extends LockException {

    private static final long serialVersionUID = 1L;

    public LockUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
