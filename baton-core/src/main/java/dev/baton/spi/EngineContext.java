package dev.baton.spi;

import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/**
 * What an engine is built from.
 *
 * @param process describes this application, host and process
 * @param timer Baton's one timer thread, for short tasks that never block
 * @param nativeEngine connects the native engine, for one that wraps it and then closes it
 */
public record EngineContext(
        Duration lease,
        Duration commandTimeout,
        String process,
        ScheduledExecutorService timer,
        Supplier<LockEngine> nativeEngine) {}
