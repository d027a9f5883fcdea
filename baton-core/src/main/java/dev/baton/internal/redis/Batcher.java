package dev.baton.internal.redis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Sends together the operations that pile up while others are in flight; {@link Window} says when. No timer waits for a batch to fill, and
 * each node has a queue of its own, so a dead one delays only its lanes.
 *
 * @param <O> an operation
 */
public final class Batcher<O> {

    private static final int MAX_BATCH = 256;
    private static final int MOST_IN_FLIGHT = 32;

    /** A {@code WAIT} holds up the whole connection, so more would only queue, for seconds if a replica is silent. */
    private static final int MOST_IN_FLIGHT_WITH_ACKS = 2;

    /** Turns operations into a request and back. Its methods run on Lettuce's threads, and must neither block nor throw. */
    public interface Protocol<O> {
        int lane(O operation);

        Request encode(List<O> batch, long sentAt);

        /** Takes the reply to a request that left no earlier than {@code sentAt}, on {@link System#nanoTime}. */
        void complete(List<O> batch, long sentAt, Request.Reply reply);

        void fail(O operation, Throwable failure);
    }

    private final RedisLink link;
    private final Protocol<O> protocol;
    private final AtomicReferenceArray<@Nullable Pipe> pipes = new AtomicReferenceArray<>(Keyspace.LANES);

    public Batcher(RedisLink link, Protocol<O> protocol) {
        this.link = link;
        this.protocol = protocol;
    }

    /** Queues the operation. It may fail before this returns. */
    public void submit(O operation) {
        int lane = protocol.lane(operation);
        Router.Route route = link.router.route(lane);
        if (route == null) {
            link.sender.send(requestFor(List.of(operation)));
            return;
        }
        Pipe pipe = pipes.get(lane);
        (pipe != null && pipe.node == route.node() ? pipe : connect(lane, route.node())).add(operation);
    }

    private synchronized Pipe connect(int lane, Node node) {
        Pipe pipe = null;
        for (int other = 0; other < Keyspace.LANES && pipe == null; other++) {
            Pipe candidate = pipes.get(other);
            pipe = candidate != null && candidate.node == node ? candidate : null;
        }
        pipe = pipe != null ? pipe : new Pipe(node);
        pipes.set(lane, pipe);
        return pipe;
    }

    private Request requestFor(List<O> batch) {
        long sentAt = System.nanoTime();
        Request request = protocol.encode(batch, sentAt);
        var unused = request.reply.whenComplete((reply, failure) -> deliver(batch, sentAt, reply, failure));
        return request;
    }

    private void deliver(List<O> batch, long sentAt, Request.Reply reply, @Nullable Throwable failure) {
        if (failure == null) {
            protocol.complete(batch, sentAt, reply);
        } else {
            splitOrFail(batch, failure);
        }
    }

    private void splitOrFail(List<O> batch, Throwable failure) {
        boolean crossSlot = RedisErrors.hasCode(failure, "CROSSSLOT");
        if (crossSlot) {
            link.mixesLanes = false;
        }
        // While a slot migrates, only a request whose keys are all on one side gets through.
        boolean split = batch.size() > 1 && (crossSlot || RedisErrors.hasCode(failure, "TRYAGAIN"));
        for (O operation : batch) {
            if (split) {
                link.sender.send(requestFor(List.of(operation)));
            } else {
                protocol.fail(operation, failure);
            }
        }
    }

    /** The operations that wait for one node. */
    private final class Pipe {
        final Node node;
        private final Queue<O> pending = new ConcurrentLinkedQueue<>();
        private final AtomicInteger pendingCount = new AtomicInteger();
        private final Window window = new Window();
        private final AtomicBoolean flushing = new AtomicBoolean();
        private final Runnable flush = this::flush;
        private volatile int mostInFlight = MOST_IN_FLIGHT;

        Pipe(Node node) {
            this.node = node;
        }

        void add(O operation) {
            pending.add(operation);
            pendingCount.incrementAndGet();
            wake();
        }

        private void wake() {
            int waiting = pendingCount.get();
            if (waiting > 0
                    && !flushing.get()
                    && window.admits(waiting, mostInFlight)
                    && flushing.compareAndSet(false, true)) {
                link.dialer.onIoThread(flush);
            }
        }

        private void flush() {
            int size = Math.min(pendingCount.get(), MAX_BATCH);
            List<O> taken = new ArrayList<>(size);
            while (taken.size() < size) {
                taken.add(pending.remove());
            }
            pendingCount.addAndGet(-size);
            if (size > 0) {
                send(taken);
            }
            flushing.set(false);
            wake();
        }

        private void send(List<O> taken) {
            List<List<O>> batches = link.mixesLanes ? List.of(taken) : byLane(taken);
            AtomicInteger unanswered = new AtomicInteger(batches.size());
            List<Request> requests = new ArrayList<>(batches.size());
            long sentAt = System.nanoTime();
            window.sent(taken.size());
            for (List<O> batch : batches) {
                Request request = protocol.encode(batch, sentAt);
                requests.add(request);
                var unused = request.reply.whenComplete((reply, failure) -> {
                    long roundTrip = System.nanoTime() - sentAt;
                    try {
                        deliver(batch, sentAt, reply, failure);
                    } finally {
                        if (unanswered.decrementAndGet() == 0) {
                            if (failure == null) {
                                window.measured(roundTrip);
                            }
                            window.ended(taken.size());
                            wake();
                        }
                    }
                });
            }
            Router.Route route = link.router.route(requests.get(0).lane);
            if (route != null && route.node() == node) {
                mostInFlight = link.sender.acksFor(route) > 0 ? MOST_IN_FLIGHT_WITH_ACKS : MOST_IN_FLIGHT;
                link.sender.send(route, requests);
            } else {
                requests.forEach(link.sender::send);
            }
        }

        private List<List<O>> byLane(List<O> operations) {
            Map<Integer, List<O>> lanes = new HashMap<>();
            for (O operation : operations) {
                lanes.computeIfAbsent(protocol.lane(operation), lane -> new ArrayList<>())
                        .add(operation);
            }
            return List.copyOf(lanes.values());
        }
    }
}
