package dev.baton.internal.redis;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One command whose reply is an array, for the node that serves a lane. It must be safe to send twice. */
public final class Request {

    final int lane;
    final boolean wantsReplicas;
    final CompletableFuture<Reply> reply = new CompletableFuture<>();
    private final CommandType type;
    private final @Nullable Script script;
    private final List<byte[]> keys;
    private final List<byte[]> arguments;

    boolean forValues;

    // Each way of recovering is tried once.
    boolean withSource;
    boolean resent;
    boolean redirected;

    /**
     * A reply. Its values are {@code Long}, {@code byte[]}, {@code List} or null.
     *
     * @param replicated false if replicas were to acknowledge the writes and did not
     */
    public record Reply(List<Object> values, boolean replicated) {}

    private Request(
            int lane,
            CommandType type,
            @Nullable Script script,
            List<byte[]> keys,
            List<byte[]> arguments,
            boolean wantsReplicas) {
        this.lane = lane;
        this.type = type;
        this.script = script;
        this.keys = keys;
        this.arguments = arguments;
        this.wantsReplicas = wantsReplicas;
    }

    public static Request command(int lane, CommandType type, List<byte[]> arguments) {
        return new Request(lane, type, null, List.of(), arguments, false);
    }

    /** With {@code wantsReplicas}, the reply waits for replicas where acknowledgement is on. */
    public static Request script(
            int lane, Script script, List<byte[]> keys, List<byte[]> arguments, boolean wantsReplicas) {
        return new Request(lane, CommandType.EVALSHA, script, keys, arguments, wantsReplicas);
    }

    /** Moves this to the connection for shared values, so that no renewal waits behind megabytes. */
    public Request forValues() {
        forValues = true;
        return this;
    }

    AsyncCommand<byte[], byte[], List<Object>> toCommand() {
        CommandArgs<byte[], byte[]> args = new CommandArgs<>(ByteArrayCodec.INSTANCE);
        if (script != null) {
            args.add(withSource ? script.source : script.sha).add(keys.size());
            keys.forEach(args::add);
        }
        arguments.forEach(args::add);
        return new AsyncCommand<>(new Command<>(
                withSource ? CommandType.EVAL : type, new NestedMultiOutput<>(ByteArrayCodec.INSTANCE), args));
    }
}
