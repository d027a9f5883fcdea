package dev.baton.internal.redis;

import io.lettuce.core.RedisCommandExecutionException;
import java.util.regex.Pattern;

/** Reads failures. */
public final class RedisErrors {

    private static final Pattern PASSING = Pattern.compile(
            "^(LOADING|BUSY|READONLY|TRYAGAIN|CLUSTERDOWN|MASTERDOWN|NOREPLICAS|MOVED|ASK|UNBLOCKED|NOSCRIPT)\\b"
                    + "|max number of clients"
                    + "|WAIT cannot be used with" // From a primary that has been demoted.
                    + "|non local key"); // From a script that touched an absent key while its slot migrates.

    /** What Redis 6.2 puts before the error of a command in a script. */
    private static final Pattern SCRIPT_PREAMBLE =
            Pattern.compile("^(ERR Error running script \\(call to \\w+\\): )?(@user_script: ?\\d+: )+-?");

    private RedisErrors() {}

    /** Tells whether trying again soon may work: Redis was out of reach, or refused for a reason that passes. */
    public static boolean mayPass(Throwable failure) {
        return !(root(failure) instanceof RedisCommandExecutionException)
                || PASSING.matcher(describe(failure)).find();
    }

    public static String describe(Throwable failure) {
        Throwable root = root(failure);
        return root.getMessage() != null
                ? SCRIPT_PREAMBLE.matcher(root.getMessage()).replaceFirst("")
                : root.getClass().getSimpleName();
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
