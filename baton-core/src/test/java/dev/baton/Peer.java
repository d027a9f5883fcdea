package dev.baton;

import static dev.baton.LockFixture.LONG_LEASE;
import static dev.baton.LockFixture.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A process that takes locks as its standard input says. Its arguments are the URI and the lease. */
final class Peer {

    static final int THREADS = 4;
    static final int ROUNDS = 50;

    private Peer() {}

    public static void main(String[] args) throws IOException {
        Baton baton = Baton.builder()
                .uri(args[0])
                .lease(Duration.parse(args[1]))
                .commandTimeout(PATIENCE)
                .failFast(false)
                .build();
        warmUp(baton);
        System.out.println("ready");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        Lease lease = null;
        for (String line; (line = input.readLine()) != null; ) {
            String[] words = line.split(" ", 2);
            switch (words[0]) {
                case "hold" -> {
                    lease = Kind.valueOf(words[1]).of(baton).acquire(LONG_LEASE);
                    lease.onLost(() -> System.out.println("lost"));
                    System.out.println("token " + lease.token(LockFixture.NAME));
                }
                case "queue" -> {
                    for (int i = 0; i < Integer.parseInt(words[1]); i++) {
                        var unused = Kind.FAIR.of(baton).acquireAsync(LONG_LEASE);
                    }
                }
                case "held?" -> System.out.println("held " + lease.isHeld());
                case "close" -> {
                    lease.closeAfter(Duration.parse(words[1]));
                    System.out.println("closed");
                }
                case "append" -> {
                    appendTokens(baton, Path.of(words[1]));
                    System.out.println("appended");
                }
                default -> throw new IllegalArgumentException(line);
            }
        }
    }

    /** Adds each hold's token to the file by reading and rewriting it, which loses lines without exclusion. */
    static void appendTokens(Baton baton, Path file) {
        Race.run(THREADS, thread -> {
                    for (int round = 0; round < ROUNDS; round++) {
                        try (Lease lease = Kind.EXCLUSIVE.of(baton).acquire(LONG_LEASE)) {
                            Files.writeString(file, Files.readString(file) + lease.token() + "\n");
                        }
                    }
                    return null;
                })
                .forEach(Outcome::get);
    }

    /** Loads the classes that locking needs, which on a busy machine can take longer than a short lease. */
    private static void warmUp(Baton baton) {
        var unused = baton.lock("warm-up").acquire(LONG_LEASE).closeAsync();
    }
}
