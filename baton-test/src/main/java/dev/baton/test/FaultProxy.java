package dev.baton.test;

import java.io.IOException;
import java.net.ServerSocket;

/**
 * A loopback TCP proxy that injects {@link Faults} between a client and a loopback server. Its own fault methods apply
 * to all connections; {@link #subscribers} and {@link #commands} narrow them.
 */
public final class FaultProxy extends ScopedFaults implements AutoCloseable {

    private static final int BACKLOG = 512;

    private final Network network;
    private final ServerSocket listener = Unchecked.get(() -> new ServerSocket(0, BACKLOG, Ports.LOOPBACK));

    private FaultProxy(Network network) {
        super(network, network.commands, network.subscribers);
        this.network = network;
    }

    /** Starts a healthy proxy to this port of 127.0.0.1. */
    public static FaultProxy to(int port) {
        if (port < 1 || port > 65_535) {
            throw new IllegalArgumentException("port must be from 1 to 65535 but is " + port);
        }
        FaultProxy proxy = new FaultProxy(new Network());
        Thread acceptor = new Thread(() -> proxy.accept(port), "fault-proxy-" + proxy.port());
        acceptor.setDaemon(true);
        acceptor.start();
        return proxy;
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Returns {@code redis://127.0.0.1:<port>}. */
    public String uri() {
        return "redis://" + Ports.HOST + ":" + port();
    }

    /** Narrows faults to connections that have sent SUBSCRIBE, SSUBSCRIBE or PSUBSCRIBE, from that command on. */
    public Faults subscribers() {
        return new ScopedFaults(network, network.subscribers);
    }

    /** Narrows faults to connections that have not subscribed, which includes every new one. */
    public Faults commands() {
        return new ScopedFaults(network, network.commands);
    }

    /** Stops listening and closes every connection. */
    @Override
    public void close() {
        Unchecked.run(listener::close);
        cut();
    }

    private void accept(int serverPort) {
        try {
            while (true) {
                new Link(network, listener.accept()).open(serverPort);
            }
        } catch (IOException closed) {
            close();
        }
    }
}
