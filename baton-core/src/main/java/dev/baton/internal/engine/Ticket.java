package dev.baton.internal.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.LockLostException;
import dev.baton.internal.LockNames;
import dev.baton.internal.engine.Operation.Kind;
import dev.baton.internal.redis.RedisErrors;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One entry in a lock's state in Redis, from the request to the release.
 *
 * <pre>
 * WAITING -> HELD -> LOST
 *    \________\_______\____> CLOSING -> DONE
 * </pre>
 *
 * At most one operation is in flight, and the state alone decides the next, so resends cannot reorder them. Pushes
 * come on another connection and may overtake a reply: each {@code on} method ignores what the state has outdated.
 * Everything here runs under the queue's monitor, except {@link #isDue}, {@link #hasExpired} and {@link #answered}.
 */
final class Ticket {

    private enum State {
        WAITING,
        HELD,
        /** Not renewed, and not released either: the holder may still be at work. */
        LOST,
        CLOSING,
        DONE
    }

    final LocalQueue queue;
    final long serial;
    final byte[] id;
    private final Timing timing;
    private final long createdAt = System.nanoTime();

    private State state = State.WAITING;
    private boolean inFlight;

    private boolean sendAgainOnReply;

    private long lastSentAt;
    private @Nullable Throwable lastFailure;
    private volatile long nextContactAt = createdAt;

    /** While held, when trust in the grant ends. While closing, when to stop trying. */
    private volatile long deadline;

    private long grantToken;
    private int passes;
    private boolean downgraded;
    private boolean hasSuccessor;
    private long lingerUntil;
    private boolean lingers;

    private final Confirmations confirmations = new Confirmations();
    private @Nullable CompletableFuture<Void> released;

    Ticket(LocalQueue queue, long serial, byte[] id) {
        this.queue = queue;
        this.serial = serial;
        this.id = id;
        this.timing = queue.engine.timing;
    }

    boolean isDue(long now) {
        return now - nextContactAt >= 0;
    }

    boolean hasExpired(long now) {
        return now - deadline >= 0;
    }

    @Nullable
    Throwable lastFailure() {
        return lastFailure;
    }

    long unansweredNanos(long now) {
        return inFlight ? now - lastSentAt : 0;
    }

    boolean canPass() {
        return passes < LockProtocol.PASS_ROOM && !downgraded;
    }

    /** Tells whether a waiter was queued behind this grant, and can have entered no sooner than its release. */
    boolean hasSuccessor() {
        return hasSuccessor && !downgraded;
    }

    /** Returns the next local holder's token. */
    long pass() {
        return grantToken + ++passes;
    }

    void confirm(CompletableFuture<Void> confirmed, boolean downgrade) {
        downgraded |= downgrade;
        confirmations.add(confirmed);
        contactSoon();
    }

    /** Leaves Redis, after {@code delayNanos} for a holder. */
    void close(long delayNanos, @Nullable CompletableFuture<Void> released) {
        if (state == State.LOST) {
            queue.engine.track(this);
        }
        long now = System.nanoTime();
        failConfirmations(() -> new LockLostException(queue.name, "its lease is closed"));
        this.released = released;
        state = State.CLOSING;
        lingers = delayNanos > 0;
        lingerUntil = now + delayNanos;
        deadline = now + timing.lease;
        contactSoon();
    }

    /** Adds the outcome of this ticket's release, if one is under way. */
    void collectRelease(List<CompletableFuture<Void>> releases) {
        if (state == State.CLOSING) {
            released = released != null ? released : new CompletableFuture<>();
            releases.add(released);
        }
    }

    /** Sends the operation that the state calls for, unless one is in flight. */
    void contact() {
        if (inFlight || state == State.LOST || state == State.DONE) {
            return;
        }
        inFlight = true;
        lastSentAt = System.nanoTime();
        nextContactAt = lastSentAt + timing.tick;
        confirmations.coverAll();
        Operation operation = nextOperation();
        Runnable submit = () -> queue.engine.batcher.submit(operation);
        // A single attempt must not overtake the release of a vacant grant, which starts on the I/O thread.
        queue.later(operation.kind() == Kind.TRY ? () -> queue.engine.link.onIoThread(submit) : submit);
    }

    void checkDeadline() {
        if (state == State.HELD && hasExpired(System.nanoTime())) {
            lose(
                    lastFailure == null
                            ? "it was not renewed in time: Redis did not answer, or this process was paused"
                            : "it could not be renewed: " + RedisErrors.describe(lastFailure));
        }
    }

    void onTick() {
        checkDeadline();
        if (state == State.CLOSING && !inFlight && hasExpired(System.nanoTime())) {
            finish();
        }
        contact();
    }

    /** Ends the operation in flight with the given reaction, and sends the next if it is due. */
    void answered(Runnable reaction) {
        queue.locked(() -> {
            boolean sendAgain = sendAgainOnReply;
            inFlight = false;
            sendAgainOnReply = false;
            lastFailure = null;
            reaction.run();
            if (sendAgain) {
                contact();
            }
        });
    }

    void onPushed(long token, long heartbeatAt, boolean moreWait) {
        if (state != State.WAITING) {
            return;
        }
        hasSuccessor = moreWait;
        // Replicas acknowledge only a connection's own writes, so there a push is just a hint to ask.
        if (queue.engine.link.awaitsReplicas(queue.lane)) {
            contactSoon();
        } else {
            accept(token, timing.deadline(heartbeatAt, timing.waiterLife), System.nanoTime() + timing.tick / 2);
        }
    }

    void onGranted(long token, long sentAt) {
        if (state == State.WAITING) {
            accept(token, timing.deadline(sentAt, timing.lease), sentAt + timing.renewal);
        } else if (state == State.HELD) {
            // A push overtook this reply. Another token means that the pushed grant ended and a new one was made.
            if (token == grantToken) {
                onRenewed(sentAt);
            } else {
                onGone();
            }
        }
    }

    void onRenewed(long sentAt) {
        checkDeadline();
        if (state == State.HELD) {
            deadline = timing.deadline(sentAt, timing.lease);
            nextContactAt = sentAt + timing.renewal;
            for (CompletableFuture<Void> confirmed : confirmations.takeCovered()) {
                queue.later(() -> confirmed.complete(null));
            }
        }
    }

    void onBusy(Rivals rivals) {
        if (state != State.WAITING) {
            return;
        }
        nextContactAt = lastSentAt + timing.heartbeat;
        if (queue.singleAttempt) {
            finish();
        } else if (!queue.engine.getsPushes(queue.lane)) {
            long delay = timing.pollDelay(System.nanoTime() - createdAt);
            queue.later(() -> {
                var unused = queue.engine.timer.schedule(() -> queue.locked(this::poll), delay, NANOSECONDS);
            });
        }
        queue.onBusy(rivals);
    }

    void onKindConflict(int permitsInUse) {
        if (state == State.WAITING) {
            finish();
            queue.refuseAll(() -> LockNames.kindConflict(queue.name, permitsInUse, queue.permits));
        }
    }

    void onGone() {
        String reason = "Redis no longer has it: it expired, was revoked, or Redis lost its data";
        if (state == State.HELD) {
            lose(reason);
        } else if (state == State.WAITING) {
            close(0, null);
            queue.onVoid(reason);
        }
    }

    void onReleased() {
        settleRelease(done -> done.complete(null));
        finish();
    }

    /** What may pass is tried again at the next tick; a holder keeps trying until its deadline in any case. */
    void onFailure(Kind kind, Throwable failure) {
        lastFailure = failure;
        boolean mayPass = RedisErrors.mayPass(failure);
        switch (state) {
            case WAITING -> {
                if (!mayPass || queue.singleAttempt) {
                    close(0, null);
                    queue.refuseAll(() -> queue.unavailable(failure));
                }
            }
            case HELD -> {
                queue.later(() -> queue.engine.renewalFailed.accept(queue.name));
                if (RedisErrors.describe(failure).contains("WRONGTYPE")) {
                    lose("its key was overwritten");
                } else if (!mayPass) {
                    failConfirmations(() -> queue.unavailable(failure));
                }
            }
            case CLOSING -> {
                if (kind.leaves()) { // Otherwise it was sent before the close, and the release follows.
                    settleRelease(done -> done.completeExceptionally(queue.unavailable(failure)));
                    if (!mayPass) {
                        finish();
                    }
                }
            }
            case LOST, DONE -> {}
        }
    }

    private Operation nextOperation() {
        if (state == State.WAITING) {
            return new Operation(
                    this, queue.singleAttempt ? Kind.TRY : Kind.ACQUIRE, List.of(queue.kind(), queue.label()));
        }
        if (state == State.HELD) {
            return new Operation(
                    this, downgraded ? Kind.DOWNGRADE : Kind.RENEW, List.of(currentToken(), queue.label()));
        }
        long lingerMillis = lingers ? NANOSECONDS.toMillis(lingerUntil - lastSentAt) : -1;
        return lingerMillis < 0
                ? new Operation(this, Kind.RELEASE, List.of())
                : new Operation(this, Kind.LINGER, List.of(currentToken(), Long.toString(lingerMillis + 1)));
    }

    private String currentToken() {
        return Long.toString(grantToken + passes);
    }

    /** A grant that is old by the time it arrives is not used; the next heartbeat finds out what became of it. */
    private void accept(long token, long trustedUntil, long renewAt) {
        long now = System.nanoTime();
        queue.engine.protocol.sawToken(token);
        if (!timing.isUsable(trustedUntil, now)) {
            contactSoon();
            return;
        }
        state = State.HELD;
        grantToken = token;
        deadline = trustedUntil;
        nextContactAt = renewAt;
        queue.onGranted(this, token, now);
    }

    private void poll() {
        if (state == State.WAITING) {
            contact();
        }
    }

    private void contactSoon() {
        sendAgainOnReply = inFlight;
        contact();
    }

    private void lose(String reason) {
        state = State.LOST;
        queue.engine.forget(this);
        failConfirmations(() -> new LockLostException(queue.name, reason));
        queue.onVoid(reason);
    }

    private void finish() {
        state = State.DONE;
        queue.engine.forget(this);
    }

    private void failConfirmations(Supplier<RuntimeException> failure) {
        for (CompletableFuture<Void> confirmed : confirmations.takeAll()) {
            queue.later(() -> confirmed.completeExceptionally(failure.get()));
        }
    }

    private void settleRelease(Consumer<CompletableFuture<Void>> settle) {
        CompletableFuture<Void> waiting = released;
        released = null;
        if (waiting != null) {
            queue.later(() -> settle.accept(waiting));
        }
    }
}
