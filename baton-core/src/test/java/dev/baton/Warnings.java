package dev.baton;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Keeps what leases log, in place of printing it. Tests run at once, so each looks for a lock name of its own. */
final class Warnings extends Handler {

    private static final Logger LOG = Logger.getLogger("dev.baton.Lease");
    private static final Queue<String> MESSAGES = new ConcurrentLinkedQueue<>();

    static synchronized void record() {
        if (LOG.getUseParentHandlers()) {
            LOG.setUseParentHandlers(false);
            LOG.addHandler(new Warnings());
        }
    }

    static List<String> about(String name) {
        return MESSAGES.stream().filter(text -> text.contains("'" + name + "'")).toList();
    }

    @Override
    public void publish(LogRecord record) {
        MESSAGES.add(record.getMessage());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
