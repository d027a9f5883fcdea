package dev.baton.test;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Starts callers at the same moment, each on its own thread, and waits for all of them. Nothing that a caller throws
 * is lost: it is in that caller's {@link Outcome}. Interrupting the waiting thread interrupts the callers.
 */
public final class Race {

    private static final int MOST_CALLERS = 10_000;

    /** The work of one caller. */
    @FunctionalInterface
    public interface Body<T extends @Nullable Object> {
        /** Runs as the caller of this number, counted from 0. */
        T run(int caller) throws Exception;
    }

    private Race() {}

    /** Races different callers, and returns their outcomes in the order of the arguments. */
    @SafeVarargs
    public static <T extends @Nullable Object> List<Outcome<T>> run(Callable<? extends T>... callers) {
        return run(callers.length, caller -> callers[caller].call());
    }

    /** Races 1 to 10,000 callers of one body, and returns their outcomes in the order of their numbers. */
    public static <T extends @Nullable Object> List<Outcome<T>> run(int callers, Body<? extends T> body) {
        if (callers < 1 || callers > MOST_CALLERS) {
            throw new IllegalArgumentException("A race needs 1 to " + MOST_CALLERS + " callers but has " + callers);
        }
        CountDownLatch ready = new CountDownLatch(callers);
        List<FutureTask<Outcome<T>>> tasks = new ArrayList<>();
        try {
            for (int i = 0; i < callers; i++) {
                int caller = i;
                FutureTask<Outcome<T>> task = new FutureTask<>(() -> {
                    ready.countDown();
                    ready.await();
                    return outcomeOf(body, caller);
                });
                tasks.add(task);
                Thread thread = new Thread(task, "race-" + caller);
                thread.setDaemon(true);
                thread.start();
            }
            return tasks.stream().map(task -> Unchecked.get(task::get)).toList();
        } finally {
            tasks.forEach(task -> task.cancel(true));
        }
    }

    private static <T extends @Nullable Object> Outcome<T> outcomeOf(Body<? extends T> body, int caller) {
        try {
            return new Outcome<>(body.run(caller), null);
        } catch (Throwable thrown) {
            return new Outcome<>(null, thrown);
        }
    }
}
