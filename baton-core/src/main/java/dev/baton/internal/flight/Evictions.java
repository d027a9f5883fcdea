package dev.baton.internal.flight;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.internal.redis.RedisErrors;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Evicts, and repeats the evictions that Redis missed: the change behind one has committed, so giving up would leave a
 * wrong value for the rest of its TTL.
 */
final class Evictions {

    private static final System.Logger LOG = System.getLogger("dev.baton.SharedValues");
    private static final int MAX_OWED_KEYS = 10_000;
    private static final long RETRY_MILLIS = 100;

    /** One key, or with no slot every key of the name. */
    private record Target(String prefix, @Nullable Slot slot) {}

    private final Store store;
    private final LocalCopies copies;
    private final ScheduledExecutorService timer;

    // Guarded by this object's monitor.
    private final Set<Target> owed = new LinkedHashSet<>();
    private boolean repeating;

    Evictions(Store store, LocalCopies copies, ScheduledExecutorService timer) {
        this.store = store;
        this.copies = copies;
        this.timer = timer;
    }

    /** The future ends within the command timeout of each step. */
    CompletableFuture<Void> evict(String prefix, @Nullable Slot slot) {
        return settle(new Target(prefix, slot), Store.Entry.NONE);
    }

    /** If the new value cannot be stored, the old one is owed an eviction. */
    CompletableFuture<Void> replace(String prefix, Slot slot, Store.Entry entry) {
        return settle(new Target(prefix, slot), entry);
    }

    synchronized void close() {
        if (repeating) {
            LOG.log(
                    WARNING,
                    "Baton was closed with evictions that Redis never received; those values stay until their TTL");
        }
    }

    private CompletableFuture<Void> settle(Target target, Store.Entry entry) {
        Slot slot = target.slot;
        CompletableFuture<?> sent = slot == null
                ? Sweep.run(store, target.prefix)
                : store.replace(slot, entry).orTimeout(store.timeoutNanos, NANOSECONDS);
        return sent.handle((done, failure) -> {
            // This process does not wait for its own push.
            if (slot == null) {
                copies.dropAll(target.prefix);
            } else {
                copies.drop(slot.id());
            }
            if (failure == null) {
                return null;
            }
            if (RedisErrors.mayPass(failure) && !store.isClosed()) {
                owe(target);
            }
            throw store.unavailable(slot == null ? target.prefix + "*" : slot.id(), failure);
        });
    }

    private synchronized void owe(Target target) {
        owed.add(owed.size() < MAX_OWED_KEYS ? target : new Target(target.prefix, null));
        if (!repeating) {
            repeating = true;
            repeatIn(RETRY_MILLIS);
        }
    }

    private void repeatIn(long millis) {
        var unused = timer.schedule(this::repeatNext, millis, MILLISECONDS);
    }

    /** One at a time, so that a Redis that is down gets one probe and not the whole backlog. */
    private void repeatNext() {
        Target next = takeOwed();
        if (next != null) {
            var unused = settle(next, Store.Entry.NONE)
                    .whenComplete((done, failure) -> repeatIn(failure == null ? 0 : RETRY_MILLIS));
        }
    }

    private synchronized @Nullable Target takeOwed() {
        repeating = !owed.isEmpty();
        Target next = repeating ? owed.iterator().next() : null;
        owed.remove(next);
        return next;
    }
}
