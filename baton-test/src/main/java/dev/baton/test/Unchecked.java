package dev.baton.test;

import java.util.concurrent.Callable;

/** Spares tests the checked exceptions of I/O and waiting. */
final class Unchecked {

    interface Action {
        void run() throws Exception;
    }

    private Unchecked() {}

    static <T> T get(Callable<T> work) {
        try {
            return work.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted", e);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static void run(Action action) {
        get(() -> {
            action.run();
            return true;
        });
    }
}
