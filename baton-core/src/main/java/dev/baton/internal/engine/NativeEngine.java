package dev.baton.internal.engine;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.LockUnavailableException;
import dev.baton.internal.Waits;
import dev.baton.internal.redis.Batcher;
import dev.baton.internal.redis.RedisLink;
import dev.baton.internal.redis.Topic;
import dev.baton.spi.Attempt;
import dev.baton.spi.LockEngine;
import dev.baton.spi.LockMode;
import dev.baton.spi.LockRequest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The native engine. A {@link Caller} waits in a {@link LocalQueue}, which stands in Redis's queue through one {@link
 * Ticket}. This class finds the queue for a name, delivers pushed grants, and drives every ticket from one periodic
 * tick, so that a lock costs no timer of its own.
 */
public final class NativeEngine implements LockEngine {

    /** A caller that queues in this process, and of which Redis knows nothing. */
    public record Follower(String label, Duration waited) {}

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int SERIAL_DIGITS = 12;

    final RedisLink link;
    final Timing timing;
    final String process;
    final LockProtocol protocol;
    final Batcher<Operation> batcher;
    final ScheduledExecutorService timer;

    private final Map<String, LocalQueue> queues = new ConcurrentHashMap<>();
    private final Map<Long, Ticket> tickets = new ConcurrentHashMap<>();
    private final AtomicLong serials = new AtomicLong();
    private final String inbox;
    private final Topic grants;
    private final Future<?> ticks;
    volatile Consumer<String> renewalFailed = name -> {};

    public NativeEngine(RedisLink link, Duration lease, String process, ScheduledExecutorService timer) {
        this.link = link;
        this.timing = new Timing(lease);
        this.process = process;
        this.timer = timer;
        this.protocol = new LockProtocol(link, timing, process);
        this.batcher = new Batcher<>(link, protocol);
        byte[] random = new byte[9];
        RANDOM.nextBytes(random);
        this.inbox = Base64.getUrlEncoder().encodeToString(random);
        this.grants = link.subscribe("grants:" + inbox, this::onPush);
        this.ticks = timer.scheduleWithFixedDelay(this::tick, timing.tick, timing.tick, TimeUnit.NANOSECONDS);
    }

    @Override
    public Attempt attempt(LockRequest request, Consumer<String> onLoss) {
        while (true) {
            Caller caller = new Caller(queueFor(request), request, onLoss);
            if (caller.queue.admit(caller)) {
                return caller;
            }
        }
    }

    @Override
    public void onRenewalFailure(Consumer<String> listener) {
        renewalFailed = listener;
    }

    public List<Follower> followers(String name) {
        LocalQueue queue = queues.get(name);
        return queue == null ? List.of() : queue.followers();
    }

    /** Lets withdrawals reach Redis first: a place or a grant left there would stall other processes. */
    @Override
    public void close() {
        queues.values().forEach(queue -> queue.locked(queue::releaseIfVacant));
        List<CompletableFuture<Void>> releases = new ArrayList<>();
        tickets.values().forEach(ticket -> ticket.queue.locked(() -> ticket.collectRelease(releases)));
        Waits.completesUninterruptibly(
                CompletableFuture.allOf(releases.toArray(CompletableFuture<?>[]::new)), timing.waiterLife / 2);
        ticks.cancel(false);
        link.close();
        // Once the I/O thread has stopped, nothing else may ever answer these.
        releases.forEach(
                release -> release.completeExceptionally(new LockUnavailableException("Baton is closed", null)));
    }

    /** Returns a ticket with an id that no process ever uses again. */
    Ticket newTicket(LocalQueue queue) {
        long serial = serials.incrementAndGet();
        byte[] id = (inbox + HexFormat.of().toHexDigits(serial, SERIAL_DIGITS)).getBytes(US_ASCII);
        Ticket ticket = new Ticket(queue, serial, id);
        track(ticket);
        return ticket;
    }

    void track(Ticket ticket) {
        tickets.put(ticket.serial, ticket);
    }

    void forget(Ticket ticket) {
        tickets.remove(ticket.serial);
    }

    void forget(LocalQueue queue) {
        queues.remove(queue.name, queue);
    }

    /** Tells whether nothing is held, awaited or being released, and so no name takes memory. */
    boolean isIdle() {
        return tickets.isEmpty() && queues.isEmpty();
    }

    boolean getsPushes(int lane) {
        return protocol.pushesAllowed() && grants.liveSubscription(lane) != null;
    }

    /** Only exclusive callers that wait share a queue; every other has one to itself, and its own place in Redis. */
    private LocalQueue queueFor(LockRequest request) {
        if (request.mode() == LockMode.EXCLUSIVE && request.maxWaitNanos() > 0) {
            return queues.computeIfAbsent(request.name(), name -> new LocalQueue(this, request));
        }
        return new LocalQueue(this, request);
    }

    /** Reads {@code <serial> <token> <beat> more|last}. A grant to a finished ticket is covered by that ticket's release. */
    private void onPush(String message) {
        Ticket ticket = tickets.get(HexFormat.fromHexDigitsToLong(message, 0, SERIAL_DIGITS));
        if (ticket != null) {
            List<String> fields = List.of(message.split(" ", -1));
            long token = Long.parseLong(fields.get(1));
            long heartbeatAt = timing.fromBeat(Long.parseLong(fields.get(2)));
            boolean moreWait = fields.get(3).equals("more");
            ticket.queue.locked(() -> ticket.onPushed(token, heartbeatAt, moreWait));
        }
    }

    private void tick() {
        long now = System.nanoTime();
        for (Ticket ticket : tickets.values()) {
            if (ticket.isDue(now)) {
                ticket.queue.locked(ticket::onTick);
            }
        }
    }
}
