package dev.baton.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a bean's method under a lock that every instance of the application shares.
 *
 * <p>The order is: lock, begin the transaction, body, flush, verify the lease, commit, release. A lease found lost
 * rolls the transaction back with {@link dev.baton.LockLostException}. In the body, {@link dev.baton.Lease#current()}
 * returns the lease. A method that returns a {@code CompletableFuture}, {@code Mono} or {@code Flux} waits without
 * blocking and holds the lock until its result completes.
 *
 * <p>The annotation may stand on an interface's method or on another annotation. Text attributes accept
 * <code>${...}</code> placeholders. Durations have a unit, as in {@code 500ms}, {@code 5s} or {@code PT2M}. As with
 * {@code @Transactional}, a bean's call to its own method takes no lock.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface DistributedLock {

    /** The lock's name, or its start if there is a {@link #key}: {@code mentoring} and 42 lock {@code mentoring:42}. */
    String name();

    /**
     * SpEL expressions over the arguments, such as {@code "#order.id"}, one for each part of the key. A value is text,
     * a number, a boolean, an enum, a UUID, a {@code java.time} value or a record of these, and is never null or blank.
     * A collection or array locks every element, all or none.
     */
    String[] key() default {};

    /** How long to wait. The default is the setting {@code baton.max-wait} (5 s), or zero with {@link WhenBusy#SKIP}. */
    String maxWait() default "";

    /** Who may hold the lock together, and in which order. */
    Kind kind() default Kind.EXCLUSIVE;

    /** How many callers a {@link Kind#SEMAPHORE} admits at once. */
    String permits() default "";

    /** What happens when others hold the lock for the whole wait. */
    WhenBusy whenBusy() default WhenBusy.FAIL;

    /**
     * Keeps everyone out for at least this long from the acquisition, though the method returns sooner. For a
     * scheduled job, choose more than the instances' clocks differ and less than the job's period.
     */
    String minHold() default "";

    /**
     * Allows the call inside a running transaction, and then holds the lock until that completes. Whatever was read
     * before the lock is stale, and at REPEATABLE READ so is every later read.
     */
    boolean joinTransaction() default false;

    /** The kinds of lock that {@link dev.baton.Baton} hands out. */
    enum Kind {
        /** One holder. It is also the writer for {@link #READ}. */
        EXCLUSIVE,
        /** One holder, in arrival order across all processes. */
        FAIR,
        /** Any number of readers, and no exclusive holder. */
        READ,
        /** Up to {@link DistributedLock#permits} holders. */
        SEMAPHORE
    }

    /** The outcomes of a wait that runs out. */
    enum WhenBusy {
        /** Throw {@link dev.baton.LockBusyException}. */
        FAIL,
        /** Skip the body. The method returns {@code void}, or an empty {@code Optional}, future or publisher. */
        SKIP
    }
}
