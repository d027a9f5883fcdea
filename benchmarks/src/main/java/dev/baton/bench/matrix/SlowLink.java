package dev.baton.bench.matrix;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;

/**
 * A proxy on loopback that holds each request back, so that a round trip takes about 1 ms. Bytes in transit do not
 * delay each other. One thread serves all connections in rounds, so a library pays little for having many.
 */
final class SlowLink implements AutoCloseable {

    /** Loopback, the proxy and its timer's slack make up the rest of the millisecond. */
    private static final long DELAY_NANOS = 750_000;
    /** A selector's timeout counts whole milliseconds, so the thread naps between rounds while bytes are in transit. */
    private static final long NAP_NANOS = 100_000;

    private static final int PINGS = 21;

    private record Route(SocketChannel to, boolean delayed) {}

    private record Packet(SocketChannel to, ByteBuffer bytes, long due) {}

    private final int redisPort;
    private final Selector selector = Selector.open();
    private final ServerSocketChannel listener = ServerSocketChannel.open().bind(loopback(0));
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
    private final Queue<Packet> inTransit = new ArrayDeque<>();
    private final Thread thread = new Thread(this::run, "slow-link");
    private volatile boolean closed;

    SlowLink(int redisPort) throws IOException {
        this.redisPort = redisPort;
        listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
        thread.start();
    }

    /** Returns the median round trip of a bare PING. */
    static double pingMillis(int port) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            double[] millis = new double[PINGS];
            for (int i = 0; i < PINGS; i++) {
                long start = System.nanoTime();
                socket.getOutputStream().write("PING\r\n".getBytes(US_ASCII));
                socket.getInputStream().readNBytes("+PONG\r\n".length());
                millis[i] = (System.nanoTime() - start) / 1e6;
            }
            Arrays.sort(millis);
            return millis[PINGS / 2];
        }
    }

    int port() {
        return listener.socket().getLocalPort();
    }

    @Override
    public void close() throws InterruptedException, IOException {
        closed = true;
        selector.wakeup();
        thread.join();
        for (SelectionKey key : selector.keys()) {
            key.channel().close();
        }
        selector.close();
    }

    private void run() {
        try {
            while (!closed) {
                round();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void round() throws IOException {
        if (inTransit.isEmpty()) {
            selector.select();
        } else {
            LockSupport.parkNanos(Math.min(NAP_NANOS, inTransit.element().due() - System.nanoTime()));
            selector.selectNow();
        }
        for (SelectionKey key : selector.selectedKeys()) {
            if (key.attachment() instanceof Route route) {
                forward((SocketChannel) key.channel(), route);
            } else {
                accept();
            }
        }
        selector.selectedKeys().clear();
        while (!inTransit.isEmpty() && inTransit.element().due() - System.nanoTime() <= 0) {
            Packet packet = inTransit.remove();
            write(packet.to(), packet.bytes());
        }
    }

    private void accept() throws IOException {
        SocketChannel client = listener.accept();
        SocketChannel redis = SocketChannel.open(loopback(redisPort));
        register(client, new Route(redis, true));
        register(redis, new Route(client, false));
    }

    private void register(SocketChannel from, Route route) throws IOException {
        from.setOption(StandardSocketOptions.TCP_NODELAY, true)
                .configureBlocking(false)
                .register(selector, SelectionKey.OP_READ, route);
    }

    private void forward(SocketChannel from, Route route) throws IOException {
        if (!read(from)) {
            from.close();
            route.to().close();
        } else if (route.delayed()) {
            ByteBuffer copy =
                    ByteBuffer.allocate(buffer.remaining()).put(buffer).flip();
            inTransit.add(new Packet(route.to(), copy, System.nanoTime() + DELAY_NANOS));
        } else {
            write(route.to(), buffer);
        }
    }

    private boolean read(SocketChannel from) {
        try {
            boolean open = from.read(buffer.clear()) >= 0;
            buffer.flip();
            return open;
        } catch (IOException reset) {
            return false;
        }
    }

    /** Redis and its clients always read, so a full socket soon has room. */
    private static void write(SocketChannel to, ByteBuffer bytes) throws IOException {
        try {
            while (bytes.hasRemaining()) {
                if (to.write(bytes) == 0) {
                    LockSupport.parkNanos(NAP_NANOS);
                }
            }
        } catch (IOException reset) {
            to.close();
        }
    }

    private static InetSocketAddress loopback(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }
}
