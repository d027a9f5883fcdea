package dev.baton.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.LockBusyException;
import dev.baton.LockException;
import dev.baton.LockUnavailableException;
import dev.baton.internal.redis.Keyspace;
import dev.baton.internal.redis.RedisErrors;
import dev.baton.spi.LockMode;
import dev.baton.spi.LockRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The callers of one name in this process, in arrival order, behind one {@link Ticket}. A holder passes the grant to
 * the next of them with no round trip, until the turn is used up; then a new ticket joins the back of Redis's queue.
 *
 * <p>This object's monitor guards it, its callers and its tickets. Nothing blocks or calls out under the monitor:
 * a step defers such work with {@link #later}. An empty queue retires, so an idle name takes no memory.
 */
final class LocalQueue {

    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    final NativeEngine engine;
    final String name;
    final int lane;
    final byte[] key;
    final int permits;
    final boolean singleAttempt;
    private final LockMode mode;

    private final Set<Caller> waiting = new LinkedHashSet<>(2);
    private @Nullable Ticket ticket;
    private @Nullable Caller holder;
    private long holderSince;
    private long turnEndsAt;

    /** The holder has left, and the I/O thread has yet to release its grant. A caller who comes first is passed it. */
    private boolean vacant;

    private @Nullable Rivals rivals;
    private boolean retired;
    private @Nullable List<Runnable> deferred;

    LocalQueue(NativeEngine engine, LockRequest request) {
        this.engine = engine;
        this.name = request.name();
        this.lane = Keyspace.laneOf(name);
        this.key = engine.link.keyspace().key(Keyspace.LOCK, name);
        this.mode = request.mode();
        this.permits = request.permits();
        this.singleAttempt = request.maxWaitNanos() == 0;
    }

    /** Runs a step under the monitor, and then what it deferred. */
    void locked(Runnable step) {
        List<Runnable> effects;
        synchronized (this) {
            step.run();
            effects = deferred;
            deferred = null;
        }
        if (effects != null) {
            effects.forEach(Runnable::run);
        }
    }

    void later(Runnable effect) {
        if (deferred == null) {
            deferred = new ArrayList<>(3);
        }
        deferred.add(effect);
    }

    /** Is false if the queue has retired, and the caller needs a new one. */
    boolean admit(Caller caller) {
        boolean[] admitted = {false};
        locked(() -> {
            if (!retired) {
                admitted[0] = waiting.add(caller);
                if (ticket == null) {
                    takeTicketOrRetire();
                } else if (vacant) {
                    fillVacancy(ticket);
                }
            }
        });
        return admitted[0];
    }

    void withdraw(Caller caller) {
        if (!waiting.remove(caller)) {
            return;
        }
        Ticket current = requireNonNull(ticket);
        caller.fail(whyNot(caller, current));
        if (waiting.isEmpty() && holder == null) {
            giveBack(0, null);
        }
    }

    /** The holder is done: it passes the grant on, or gives it back to Redis. */
    void leave(long delayNanos, CompletableFuture<Void> released) {
        Ticket current = requireNonNull(ticket);
        Caller leaving = requireNonNull(holder);
        long now = System.nanoTime();
        boolean withinTurn = delayNanos == 0 && now - turnEndsAt < 0;
        if (!waiting.isEmpty() && withinTurn && current.canPass()) {
            enterNext(current, current.pass(), now, leaving.request.label());
            released.complete(null);
            return;
        }
        if (!waiting.isEmpty()) {
            rivals = new Rivals(describe(leaving), holderSince, 0);
        }
        // A release is awaited so that what follows finds the lock free, which it will not be with a successor.
        if (!withinTurn || !mode.isExclusive() || !current.hasSuccessor()) {
            giveBack(delayNanos, released);
            return;
        }
        released.complete(null);
        if (waiting.isEmpty() && mode == LockMode.EXCLUSIVE && current.canPass()) {
            vacant = true;
            later(() -> engine.link.onIoThread(() -> locked(this::releaseIfVacant)));
        } else {
            giveBack(0, null);
        }
    }

    void releaseIfVacant() {
        if (vacant) {
            giveBack(0, null);
        }
    }

    /** Says what the script should store for the caller that holds the lock or is next. */
    String label() {
        return (holder != null ? holder : waiting.iterator().next()).request.label();
    }

    /** Without a holder here, the first caller is the one that Redis knows. */
    synchronized List<NativeEngine.Follower> followers() {
        long now = System.nanoTime();
        return waiting.stream()
                .skip(holder == null ? 1 : 0)
                .map(caller -> new NativeEngine.Follower(describe(caller), Duration.ofNanos(now - caller.arrivedAt)))
                .toList();
    }

    String kind() {
        return switch (mode) {
            case EXCLUSIVE, FAIR -> "x";
            case SHARED -> "s";
            case COUNTED -> Integer.toString(permits);
        };
    }

    void onGranted(Ticket granted, long token, long now) {
        turnEndsAt = now + TURN_NANOS;
        enterNext(granted, token, now, rivals != null ? rivals.holder() : null);
        rivals = null;
    }

    void onBusy(Rivals seen) {
        rivals = seen;
        if (singleAttempt) {
            refuseAll(() -> busy(seen, 0));
        }
    }

    /** The ticket is no good any more. Those who wait do not wait for its holder to notice. */
    void onVoid(String reason) {
        if (vacant) {
            giveBack(0, null);
            return;
        }
        if (holder != null) {
            holder.lose(reason);
        }
        takeTicketOrRetire();
    }

    void refuseAll(Supplier<RuntimeException> failure) {
        waiting.forEach(caller -> caller.fail(failure.get()));
        waiting.clear();
        takeTicketOrRetire();
    }

    LockUnavailableException unavailable(Throwable cause) {
        return new LockUnavailableException(
                "Lock '" + name + "' is unavailable: Redis failed: " + RedisErrors.describe(cause), cause);
    }

    private void fillVacancy(Ticket current) {
        long now = System.nanoTime();
        if (now - turnEndsAt < 0) {
            vacant = false;
            enterNext(current, current.pass(), now, null);
        } else {
            giveBack(0, null);
        }
    }

    private void enterNext(Ticket through, long token, long now, @Nullable String waitedFor) {
        Caller next = waiting.iterator().next();
        waiting.remove(next);
        holder = next;
        holderSince = now;
        next.enter(through, token, waitedFor);
    }

    private void giveBack(long delayNanos, @Nullable CompletableFuture<Void> released) {
        requireNonNull(ticket).close(delayNanos, released);
        takeTicketOrRetire();
    }

    private void takeTicketOrRetire() {
        holder = null;
        vacant = false;
        if (waiting.isEmpty()) {
            ticket = null;
            retired = true;
            engine.forget(this);
        } else {
            ticket = engine.newTicket(this);
            ticket.contact();
        }
    }

    /** Busy only on evidence of a holder that is recent; all else is Redis's failure to answer. */
    private LockException whyNot(Caller caller, Ticket current) {
        if (holder != null) {
            return busy(new Rivals(describe(holder), holderSince, 0), waiting.size());
        }
        long now = System.nanoTime();
        Throwable failure = current.lastFailure();
        if (failure != null) {
            return unavailable(failure);
        }
        if (rivals != null && current.unansweredNanos(now) < engine.timing.heartbeat) {
            return busy(rivals, waiting.size());
        }
        return new LockUnavailableException(
                "Lock '" + name + "' is unavailable: Redis did not answer within "
                        + TimeUnit.NANOSECONDS.toMillis(now - caller.arrivedAt) + " ms",
                null);
    }

    private LockBusyException busy(Rivals seen, int localWaiters) {
        Duration heldFor = Duration.ofNanos(System.nanoTime() - seen.since());
        return new LockBusyException(name, seen.holder(), heldFor, seen.waiters() + localWaiters);
    }

    private String describe(Caller caller) {
        return engine.process + " " + caller.request.label();
    }
}
