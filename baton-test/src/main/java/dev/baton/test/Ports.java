package dev.baton.test;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;

/** Loopback ports for servers that tests start. */
public final class Ports {

    static final String HOST = "127.0.0.1";
    static final InetAddress LOOPBACK = Unchecked.get(() -> InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));

    // These ports, and their cluster bus ports 10,000 higher, lie below the range that the kernel gives to outgoing
    // connections. So no client takes the port of a server that is down for a restart.
    private static final int FIRST = 12_000;
    private static final int COUNT = 10_000;
    private static final int START_ATTEMPTS = 5;
    private static final Set<Integer> given = ConcurrentHashMap.newKeySet();

    private Ports() {}

    /** Returns a port that is free now and that this JVM has not been given before. */
    public static int free() {
        int offset = ThreadLocalRandom.current().nextInt(COUNT);
        for (int i = 0; i < COUNT; i++) {
            int port = FIRST + (offset + i) % COUNT;
            if (given.add(port) && canBind(port)) {
                return port;
            }
        }
        throw new IllegalStateException("No free port is left from " + FIRST + " to " + (FIRST + COUNT - 1));
    }

    /** Starts a server on a free port, and again on another if some other process was quicker to take it. */
    static <T> T startOnFree(IntFunction<T> start) {
        for (int attempt = 1; ; attempt++) {
            try {
                return start.apply(free());
            } catch (IllegalStateException e) {
                if (attempt == START_ATTEMPTS || !String.valueOf(e.getMessage()).contains("already in use")) {
                    throw e;
                }
            }
        }
    }

    private static boolean canBind(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, LOOPBACK)) {
            return probe.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
