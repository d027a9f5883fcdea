package dev.baton.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.ProtocolKeyword;
import io.lettuce.core.protocol.ProtocolVersion;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One connection, opened on demand, that sends any command and returns the reply as text. */
final class RedisConsole {

    // Shared by all servers. Its threads are daemons.
    private static final RedisClient CLIENT = RedisClient.create();

    static {
        CLIENT.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .protocolVersion(ProtocolVersion.RESP2)
                .build());
    }

    private final RedisURI uri;
    private @Nullable StatefulRedisConnection<String, String> connection;

    RedisConsole(int port, @Nullable String password) {
        RedisURI.Builder builder = RedisURI.Builder.redis(Ports.HOST, port).withTimeout(Duration.ofSeconds(10));
        uri = (password == null ? builder : builder.withPassword(password.toCharArray())).build();
    }

    List<String> send(String... words) {
        if (words.length == 0) {
            throw new IllegalArgumentException("A command needs at least its name");
        }
        CommandArgs<String, String> args =
                new CommandArgs<>(StringCodec.UTF8).addValues(List.of(words).subList(1, words.length));
        return connection().sync().dispatch(new Keyword(words[0]), new FlatOutput(), args);
    }

    synchronized void disconnect() {
        if (connection != null) {
            connection.closeAsync().join();
            connection = null;
        }
    }

    private synchronized StatefulRedisConnection<String, String> connection() {
        if (connection == null || !connection.isOpen()) {
            disconnect();
            connection = CLIENT.connect(uri);
        }
        return connection;
    }

    private record Keyword(String word) implements ProtocolKeyword {
        @Override
        public byte[] getBytes() {
            return word.getBytes(UTF_8);
        }

        @Override
        public String toString() {
            return word;
        }
    }

    /** Every string and number of a reply, in order; nil is the empty string. */
    private static final class FlatOutput extends CommandOutput<String, String, List<String>> {
        FlatOutput() {
            super(StringCodec.UTF8, new ArrayList<>());
        }

        @Override
        public void set(@Nullable ByteBuffer bytes) {
            output.add(bytes == null ? "" : codec.decodeValue(bytes));
        }

        @Override
        public void set(long integer) {
            output.add(Long.toString(integer));
        }
    }
}
