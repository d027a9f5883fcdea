package dev.baton.internal.redis;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.codec.Base16;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** A Lua script whose reply is an array. Redis has no imports, so the files it builds on come first in its text. */
public final class Script {

    final byte[] source;
    final byte[] sha;

    public Script(String... files) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (String file : files) {
            try (InputStream in =
                    requireNonNull(Script.class.getResourceAsStream("/dev/baton/scripts/" + file), file)) {
                in.transferTo(text);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        source = text.toByteArray();
        sha = Base16.digest(source).getBytes(StandardCharsets.US_ASCII);
    }
}
