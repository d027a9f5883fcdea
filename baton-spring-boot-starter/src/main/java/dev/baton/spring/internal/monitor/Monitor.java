package dev.baton.spring.internal.monitor;

import dev.baton.LockException;
import dev.baton.spi.LockListener;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes every event on to several listeners, with a tag in place of the name, so that none of them sees a key. */
record Monitor(NameTags tags, List<LockListener> listeners) implements LockListener {

    @Override
    public @Nullable Watch asked(String name) {
        String tag = tags.of(name);
        Watch all = null;
        for (LockListener listener : listeners) {
            Watch watch = listener.asked(tag);
            if (watch != null) {
                all = all == null ? watch : new Both(all, watch);
            }
        }
        return all;
    }

    @Override
    public void renewalFailed(String name) {
        listeners.forEach(listener -> listener.renewalFailed(tags.of(name)));
    }

    @Override
    public void commitVetoed(String name, LockException reason) {
        listeners.forEach(listener -> listener.commitVetoed(tags.of(name), reason));
    }

    @Override
    public void served(String valuesName, Served how) {
        String tag = tags.of(valuesName);
        for (LockListener listener : listeners) {
            listener.served(tag, how);
        }
    }

    private record Both(Watch first, Watch second) implements Watch {

        @Override
        public void acquired(long waitedNanos) {
            first.acquired(waitedNanos);
            second.acquired(waitedNanos);
        }

        @Override
        public void failed(long waitedNanos, Throwable failure) {
            first.failed(waitedNanos, failure);
            second.failed(waitedNanos, failure);
        }

        @Override
        public Runnable enterBody() {
            Runnable leaveFirst = first.enterBody();
            Runnable leaveSecond = second.enterBody();
            return () -> {
                leaveSecond.run();
                leaveFirst.run();
            };
        }

        @Override
        public void lost() {
            first.lost();
            second.lost();
        }

        @Override
        public void closed(long heldNanos, boolean lost) {
            first.closed(heldNanos, lost);
            second.closed(heldNanos, lost);
        }
    }
}
