package dev.baton.internal.lease;

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Sizes the default pool for users' futures. Their dependents may wait for other futures, whose completions are queued
 * behind them, so a pool that finishes nothing doubles until it does. It shrinks again once its queue is empty.
 */
final class CallbackPool {

    static final int USUAL_THREADS = 32;
    private static final int MOST_THREADS = 1024;
    private static final long CHECK_MILLIS = 250;

    private final ThreadPoolExecutor pool;
    private long finished;
    private boolean wasBehind;

    private CallbackPool(ThreadPoolExecutor pool) {
        this.pool = pool;
    }

    static ThreadPoolExecutor growingWhenStalled(ThreadPoolExecutor pool, ScheduledExecutorService timer) {
        pool.setMaximumPoolSize(MOST_THREADS);
        var unused = timer.scheduleWithFixedDelay(
                new CallbackPool(pool)::check, CHECK_MILLIS, CHECK_MILLIS, TimeUnit.MILLISECONDS);
        return pool;
    }

    private void check() {
        long finishedNow = pool.getCompletedTaskCount();
        boolean behind = !pool.getQueue().isEmpty();
        int size = pool.getCorePoolSize();
        if (behind && wasBehind && finishedNow == finished) {
            pool.setCorePoolSize(Math.min(2 * Math.max(size, pool.getPoolSize()), MOST_THREADS));
        } else if (!behind && size > USUAL_THREADS) {
            pool.setCorePoolSize(USUAL_THREADS);
        }
        finished = finishedNow;
        wasBehind = behind;
    }
}
