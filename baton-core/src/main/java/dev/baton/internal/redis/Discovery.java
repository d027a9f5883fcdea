package dev.baton.internal.redis;

import io.lettuce.core.RedisURI;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Finds the primary that serves each lane. */
interface Discovery {

    /** Returns one primary per lane. Calls do not overlap. */
    CompletableFuture<List<Primary>> discover();

    /** Says that the last answer may come from a server that is out of touch. */
    default void doubt() {}

    /** A primary, and whether it has a replica that the deployment has not agreed is down. */
    record Primary(RedisURI uri, boolean hasReplicas) {}
}
