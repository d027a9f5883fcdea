package dev.baton.internal.lease;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Baton's threads apart from I/O. The pools start threads on demand and end them when idle; they are never shut down,
 * so a future or a loss signal that is due during shutdown is still delivered.
 */
public final class Threads implements AutoCloseable {

    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1, new DefaultThreadFactory("baton-timer", true), new ThreadPoolExecutor.DiscardPolicy());
    private final Executor signals = pool("baton-signal", 4);
    private final Executor warnings = pool("baton-log", 1);
    private final Executor callbacks;

    public Threads(@Nullable Executor callbacks) {
        this.callbacks = callbacks != null
                ? callbacks
                : CallbackPool.growingWhenStalled(pool("baton-callback", CallbackPool.USUAL_THREADS), timer);
        timer.setRemoveOnCancelPolicy(true);
    }

    public ScheduledExecutorService timer() {
        return timer;
    }

    /** Completes users' futures. A user's executor that refuses must not strand one, or the lease in it. */
    public void callback(Runnable task) {
        try {
            callbacks.execute(task);
        } catch (RejectedExecutionException e) {
            signals.execute(task);
        }
    }

    /** Runs loss signals, which must not queue behind callbacks that block. */
    void signal(Runnable task) {
        signals.execute(task);
    }

    /** Logs on a thread of its own, so that a slow log holds up neither renewals nor loss signals. */
    void warn(System.Logger log, Supplier<String> message) {
        warnings.execute(() -> log.log(System.Logger.Level.WARNING, message));
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private static ThreadPoolExecutor pool(String name, int size) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                size, size, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new DefaultThreadFactory(name, true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
