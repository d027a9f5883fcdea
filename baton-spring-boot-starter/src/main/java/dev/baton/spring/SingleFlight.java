package dev.baton.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Computes a method's result once across all instances of the application, and shares it through Redis for a time.
 *
 * <p>A hit takes no lock and begins no transaction. On a miss the order is: lock, look again, begin the transaction,
 * body, verify the lease, commit, publish, release. A call inside a running transaction takes a stored value if there
 * is one; otherwise it runs the body for itself alone, and nothing is stored.
 *
 * <p>The result is stored as JSON of the declared return type, which may be wrapped in a {@code CompletableFuture} or
 * {@code Mono}. Placeholders, durations and proxies work as for {@link DistributedLock}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface SingleFlight {

    /** The name of this method's values, by which {@link SingleFlightEvict} finds them. */
    String name();

    /**
     * The parts of one key, as in {@link DistributedLock#key}, but not a collection. A method with parameters needs a
     * key; one without has a single value, whose key is the empty string.
     */
    String[] key() default {};

    /** How long a value is kept after its publication. */
    String ttl();

    /**
     * A SpEL expression over {@code #result} and beans that gives a {@code Duration}, such as
     * {@code "@freshness.left(#result)"}. It can only shorten {@link #ttl}; at zero or less, nothing is stored.
     */
    String resultTtl() default "";

    /** How long to wait for another caller's load, before {@link dev.baton.LockBusyException}: 15 s by default. */
    String maxWait() default "";

    /** How long past its TTL a value is still served to others while one caller refreshes it. Off by default. */
    String staleFor() default "";

    /** How many values each instance also keeps in memory, where callers share one object. Off by default. */
    String localCopies() default "";
}
