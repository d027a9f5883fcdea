package dev.baton.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Deletes {@link SingleFlight} values that a method makes out of date, and voids their loads in progress.
 *
 * <p>That happens once the method's transaction has committed, and not if it rolls back. With no transaction, it
 * happens when the method or its future or publisher ends, however it ends. If Redis does not answer, the call still
 * succeeds, and the eviction is repeated in the background until it does.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface SingleFlightEvict {

    /** One or more {@link SingleFlight#name}s. */
    String[] name();

    /**
     * The key, as in {@link DistributedLock#key}; a collection evicts each element. With no key, every value of the
     * name is evicted.
     */
    String[] key() default {};
}
