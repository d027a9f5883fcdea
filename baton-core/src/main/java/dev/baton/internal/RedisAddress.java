package dev.baton.internal;

import io.lettuce.core.RedisURI;
import java.util.List;

/** Where Redis is: one server, the sentinels of one, or some nodes of a cluster. */
public record RedisAddress(List<RedisURI> seeds, boolean cluster) {

    public RedisAddress {
        if (seeds.isEmpty()) {
            throw new IllegalArgumentException("A Redis Cluster address needs at least one node");
        }
        seeds = List.copyOf(seeds);
    }

    public static RedisURI parse(String uri) {
        try {
            RedisURI parsed = RedisURI.create(uri.strip());
            // Lettuce takes "host:port" as a host name when the port is not a number.
            if (parsed.getHost() == null || !parsed.getHost().matches("[^\\[]*:.*")) {
                return parsed;
            }
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw malformed(uri); // Without the cause, whose message repeats the password.
        }
        throw malformed(uri);
    }

    private static IllegalArgumentException malformed(String uri) {
        String masked = uri.replaceFirst("(?s)^([\\w+-]+://)?.*@", "$1***@");
        if (!masked.contains("@")) { // It may have been cut off in the middle of its password.
            masked = masked.replaceFirst("(?s)^(([\\w+-]+://)?+[^:]*):(?!\\d{1,5}$).*", "$1:***");
        }
        masked = masked.replaceFirst("(?s)\\?.*", "?***");
        return new IllegalArgumentException("'" + masked + "' is not a Redis URI. Expected"
                + " redis://[user:password@]host[:port][/database], rediss:// for TLS, or"
                + " redis-sentinel://host:port[,host:port]#primary, with special characters percent-encoded");
    }
}
