package dev.baton.spring.internal.flight;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** An eviction follows a change that stands, so its failure must not turn the call into an error. */
public final class Evicting {

    private static final Log LOG = LogFactory.getLog(Evicting.class);

    private Evicting() {}

    /** Completes when all have ended, in any way. */
    public static CompletableFuture<Void> quietly(List<CompletableFuture<Void>> evictions) {
        return CompletableFuture.allOf(evictions.toArray(CompletableFuture<?>[]::new))
                .exceptionally(failure -> {
                    report(failure.getCause() == null ? failure : failure.getCause());
                    return null;
                });
    }

    public static void report(Throwable failure) {
        LOG.warn("An eviction failed; unless Redis refused it, it is repeated in the background. "
                + failure.getMessage());
    }
}
