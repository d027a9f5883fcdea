package dev.baton.spring.internal.method;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Checks that need other beans. They wait for the end of start-up; those of a bean that is made later run at once. */
public final class StartUpChecks {

    private final Queue<Runnable> pending = new ConcurrentLinkedQueue<>();
    private volatile boolean started;

    public void add(Runnable check) {
        pending.add(check);
        if (started) {
            runAll();
        }
    }

    public void runAll() {
        started = true;
        for (Runnable check = pending.poll(); check != null; check = pending.poll()) {
            check.run();
        }
    }
}
