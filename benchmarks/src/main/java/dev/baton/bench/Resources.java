package dev.baton.bench;

import java.util.ArrayDeque;
import java.util.Deque;

/** Things to close together, last added first. */
public final class Resources implements AutoCloseable {

    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    public <T extends AutoCloseable> T add(T resource) {
        open.push(resource);
        return resource;
    }

    public void onClose(AutoCloseable action) {
        open.push(action);
    }

    @Override
    public void close() {
        if (!open.isEmpty()) {
            try {
                open.pop().close();
            } catch (Exception e) {
                throw new IllegalStateException("Could not close a contender", e);
            } finally {
                close();
            }
        }
    }
}
