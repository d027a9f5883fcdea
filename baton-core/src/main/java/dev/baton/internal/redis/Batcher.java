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
 * Sends the operations that pile up during one round trip together in the next. Nothing waits for a batch to fill, and
 * each node has a queue of its own, so a dead one delays only its lanes.
 *
 * @param <O> an operation
 */
public final class Batcher<O> {

    private static final int MAX_BATCH = 256;

    /** Turns operations into a request and back. Its methods run on the I/O thread and must not throw. */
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
        return requestFor(batch, () -> {});
    }

    private Request requestFor(List<O> batch, Runnable afterwards) {
        long sentAt = System.nanoTime();
        Request request = protocol.encode(batch, sentAt);
        var unused = request.reply.whenComplete((reply, failure) -> {
            try {
                if (failure == null) {
                    protocol.complete(batch, sentAt, reply);
                } else {
                    splitOrFail(batch, failure);
                }
            } finally {
                afterwards.run();
            }
        });
        return request;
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

    private final class Pipe {
        final Node node;
        private final Queue<O> pending = new ConcurrentLinkedQueue<>();
        private final AtomicBoolean busy = new AtomicBoolean();
        private final Runnable flush = this::flush;

        Pipe(Node node) {
            this.node = node;
        }

        void add(O operation) {
            pending.add(operation);
            wake();
        }

        private void wake() {
            if (!busy.get() && !pending.isEmpty() && busy.compareAndSet(false, true)) {
                link.dialer.onIoThread(flush);
            }
        }

        private void idle() {
            busy.set(false);
            wake();
        }

        private void flush() {
            List<O> taken = new ArrayList<>();
            for (O next; taken.size() < MAX_BATCH && (next = pending.poll()) != null; ) {
                taken.add(next);
            }
            if (taken.isEmpty()) {
                idle();
                return;
            }
            List<List<O>> batches = link.mixesLanes ? List.of(taken) : byLane(taken);
            AtomicInteger unanswered = new AtomicInteger(batches.size());
            List<Request> requests = new ArrayList<>(batches.size());
            for (List<O> batch : batches) {
                requests.add(requestFor(batch, () -> {
                    if (unanswered.decrementAndGet() == 0) {
                        idle();
                    }
                }));
            }
            Router.Route route = link.router.route(requests.get(0).lane);
            if (route != null && route.node() == node) {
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
