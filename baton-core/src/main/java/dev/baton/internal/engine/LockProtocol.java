package dev.baton.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.internal.redis.Batcher;
import dev.baton.internal.redis.Keyspace;
import dev.baton.internal.redis.RedisLink;
import dev.baton.internal.redis.Request;
import dev.baton.internal.redis.Script;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The Java side of {@code lock-batch.lua}: writes its arguments and reads its reply. */
final class LockProtocol implements Batcher.Protocol<Operation> {

    /** How many tokens above its own an exclusive grant owns; {@code PASS_ROOM} in {@code clock.lua}. */
    static final int PASS_ROOM = 16;

    static final List<String> SCRIPT_FILES = List.of(
            "clock.lua",
            "lock-batch.lua",
            "lock-plain.lua",
            "push.lua",
            "lock-store.lua",
            "lock-model.lua",
            "lock-steps.lua");

    private static final Script SCRIPT = new Script(SCRIPT_FILES.toArray(String[]::new));
    private static final long GONE = 0;

    private final Timing timing;
    private final List<byte[]> constants;
    private final List<byte[]> counters = new ArrayList<>();
    private final AtomicLong highestToken = new AtomicLong();
    private volatile boolean pushesAllowed = true;

    LockProtocol(RedisLink link, Timing timing, String process) {
        this.timing = timing;
        this.constants = List.of(
                bytes(NANOSECONDS.toMillis(timing.lease)),
                bytes(NANOSECONDS.toMillis(timing.waiterLife)),
                (process + " ").getBytes(UTF_8),
                bytes(link.isCluster() ? 1 : 0));
        for (int lane = 0; lane < Keyspace.LANES; lane++) {
            counters.add(link.keyspace().name(lane, "token").getBytes(UTF_8));
        }
    }

    /** Is false once Redis has refused this process a push, and so presumably refuses its peers. */
    boolean pushesAllowed() {
        return pushesAllowed;
    }

    /** Keeps later grants above this token and its passes, even if Redis loses its counters. */
    void sawToken(long token) {
        if (token + PASS_ROOM > highestToken.get()) {
            highestToken.accumulateAndGet(token + PASS_ROOM, Math::max);
        }
    }

    @Override
    public int lane(Operation operation) {
        return operation.ticket().queue.lane;
    }

    @Override
    public Request encode(List<Operation> batch, long sentAt) {
        List<byte[]> keys = new ArrayList<>(batch.size() + Math.min(batch.size(), Keyspace.LANES));
        List<byte[]> arguments = new ArrayList<>(7 + 4 * batch.size());
        arguments.add(bytes(batch.size()));
        arguments.add(bytes(timing.toBeat(sentAt)));
        arguments.add(bytes(highestToken.get()));
        arguments.addAll(constants);
        int grantingLanes = 0;
        boolean wantsReplicas = false;
        for (Operation operation : batch) {
            keys.add(operation.ticket().queue.key);
            arguments.add(operation.kind().word());
            arguments.add(operation.ticket().id);
            for (String detail : operation.details()) {
                arguments.add(detail.getBytes(UTF_8));
            }
            grantingLanes |= operation.kind().mayGrant() ? 1 << lane(operation) : 0;
            wantsReplicas |= operation.kind() != Operation.Kind.RELEASE;
        }
        for (int lane = 0; lane < Keyspace.LANES; lane++) {
            if ((grantingLanes & 1 << lane) != 0) {
                keys.add(counters.get(lane));
            }
        }
        return Request.script(lane(batch.get(0)), SCRIPT, keys, arguments, wantsReplicas);
    }

    @Override
    public void complete(List<Operation> batch, long sentAt, Request.Reply reply) {
        if ((Long) reply.values().get(0) == 0) {
            pushesAllowed = false;
        }
        for (int i = 0; i < batch.size(); i++) {
            Operation operation = batch.get(i);
            Object value = reply.values().get(i + 1);
            operation.ticket().answered(() -> deliver(operation, value, sentAt, reply.replicated()));
        }
    }

    @Override
    public void fail(Operation operation, Throwable failure) {
        operation.ticket().answered(() -> operation.ticket().onFailure(operation.kind(), failure));
    }

    private static void deliver(Operation operation, Object value, long sentAt, boolean replicated) {
        Ticket ticket = operation.ticket();
        Operation.Kind kind = operation.kind();
        if (value instanceof byte[] error) {
            ticket.onFailure(kind, new RedisCommandExecutionException(new String(error, UTF_8)));
        } else if (value instanceof List<?> refusal) {
            if (refusal.size() == 1) {
                ticket.onKindConflict(((Long) refusal.get(0)).intValue());
            } else {
                long since = System.nanoTime() - MILLISECONDS.toNanos(Math.max(0, (Long) refusal.get(1)));
                ticket.onBusy(new Rivals(
                        new String((byte[]) refusal.get(0), UTF_8), since, ((Long) refusal.get(2)).intValue()));
            }
        } else if (kind.leaves()) {
            ticket.onReleased();
        } else if ((Long) value == GONE) {
            ticket.onGone();
        } else if (!replicated) {
            ticket.onFailure(kind, new RedisException("its replicas did not acknowledge the write"));
        } else if (kind == Operation.Kind.RENEW || kind == Operation.Kind.DOWNGRADE) {
            ticket.onRenewed(sentAt);
        } else {
            ticket.onGranted((Long) value, sentAt);
        }
    }

    private static byte[] bytes(long number) {
        return Long.toString(number).getBytes(UTF_8);
    }
}
