package dev.baton.spi;

/** Steps around one scoped acquisition, run on its thread. A call that only re-enters runs none of them. */
public interface ScopeHooks {

    ScopeHooks NONE = new ScopeHooks() {};

    /** Runs before any waiting, and may refuse by throwing. */
    default void beforeAcquire(String lockName) {}

    /** Runs with the scope bound, before the body. If it throws, the body is skipped and {@link #release} runs. */
    default void afterAcquire(LockScope scope) {}

    /** Runs after the body, however that ended. It must close the scope, now or later on this thread. */
    default void release(LockScope scope) {
        scope.close();
    }
}
