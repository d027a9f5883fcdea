package dev.baton.internal.redis;

import io.lettuce.core.RedisCommandExecutionException;
import java.util.regex.Pattern;

/** Reads failures. */
public final class RedisErrors {

    private static final Pattern PASSING =
            Pattern.compile("^(LOADING|BUSY|READONLY|TRYAGAIN|CLUSTERDOWN|MASTERDOWN|MOVED|ASK|UNBLOCKED|NOSCRIPT)\\b"
                    + "|NOREPLICAS|max number of clients");

    private RedisErrors() {}

    /** Tells whether trying again soon may work: Redis was out of reach, or refused for a reason that passes. */
    public static boolean mayPass(Throwable failure) {
        return !(root(failure) instanceof RedisCommandExecutionException)
                || PASSING.matcher(describe(failure)).find();
    }

    public static String describe(Throwable failure) {
        Throwable root = root(failure);
        return root.getMessage() != null ? root.getMessage() : root.getClass().getSimpleName();
    }

    /** Tells whether Redis itself answered with this error code. */
    static boolean hasCode(Throwable failure, String code) {
        return isReply(failure) && describe(failure).startsWith(code);
    }

    static boolean isReply(Throwable failure) {
        return root(failure) instanceof RedisCommandExecutionException;
    }

    private static Throwable root(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return root;
    }
}
