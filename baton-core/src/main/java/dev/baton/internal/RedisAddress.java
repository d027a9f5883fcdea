package dev.baton.internal;

import static java.util.stream.Collectors.joining;

import io.lettuce.core.RedisURI;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where Redis is: one server, the sentinels of one, or some nodes of a cluster. */
public record RedisAddress(List<RedisURI> seeds, boolean cluster) {

    private static final Pattern SCHEME = Pattern.compile("^[\\w+-]+://");

    /** An unencoded # or ? in the password ends the host's part of the URI early. */
    private static final Pattern PASSWORD_AS_HOST = Pattern.compile("rediss?://[^@/]*[#?][^=]*@");

    public RedisAddress {
        if (seeds.isEmpty()) {
            throw new IllegalArgumentException("A Redis Cluster address needs at least one node");
        }
        if (cluster && seeds.stream().anyMatch(seed -> !seed.getSentinels().isEmpty())) {
            throw new IllegalArgumentException("Sentinels are no nodes of a Redis Cluster: give their URI as uri(..)");
        }
        seeds = List.copyOf(seeds);
    }

    public static RedisURI parse(String uri) {
        String text = SCHEME.matcher(uri.strip())
                .replaceFirst(scheme -> scheme.group().toLowerCase(Locale.ROOT));
        if (PASSWORD_AS_HOST.matcher(text).lookingAt()) {
            throw malformed(uri);
        }
        try {
            RedisURI parsed = RedisURI.create(text);
            // Lettuce leaves the port in a host that java.net.URI refuses, as one with an underscore.
            String host = parsed.getHost();
            if (host == null || host.startsWith("[") || !host.contains(":")) {
                return parsed;
            }
            int colon = host.indexOf(':');
            return RedisURI.builder(parsed)
                    .withHost(host.substring(0, colon))
                    .withPort(Integer.parseInt(host.substring(colon + 1)))
                    .build();
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw malformed(uri); // Without the cause, whose message repeats the password.
        }
    }

    /** Names one server. */
    public static String of(RedisURI uri) {
        return uri.getSocket() != null ? uri.getSocket() : uri.getHost() + ":" + uri.getPort();
    }

    /** Lettuce's own text waits for the credentials provider, fails with it, and shows the password's length. */
    @Override
    public String toString() {
        return seeds.stream()
                .flatMap(seed -> seed.getSentinels().isEmpty() ? Stream.of(seed) : seed.getSentinels().stream())
                .map(RedisAddress::of)
                .collect(joining(", "));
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
