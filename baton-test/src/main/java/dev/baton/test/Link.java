package dev.baton.test;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * One proxied connection. Each direction has a reader, which stamps bytes with their arrival, and a writer, which lets
 * them through when the faults allow. So a delay adds latency without limiting throughput.
 */
final class Link {

    private static final Pattern SUBSCRIBE = Pattern.compile("\r\n[sp]?subscribe\r\n", Pattern.CASE_INSENSITIVE);
    private static final int SUBSCRIBE_LENGTH = "\r\nssubscribe\r\n".length();
    private static final int CHUNK_BYTES = 16 * 1024;
    private static final int QUEUED_CHUNKS = 4096;

    /** Bytes, one per char; none at the end of the stream. */
    private record Chunk(String bytes, long arrival) {}

    private final Network network;
    private final Socket client;
    private final Socket server = new Socket();
    private final List<Thread> threads;
    private final Object forwarding = new Object();
    private volatile boolean subscribed;
    private boolean dropReply;
    private String requestTail = "";

    Link(Network network, Socket client) {
        this.network = network;
        this.client = client;
        BlockingQueue<Chunk> requests = new LinkedBlockingQueue<>(QUEUED_CHUNKS);
        BlockingQueue<Chunk> replies = new LinkedBlockingQueue<>(QUEUED_CHUNKS);
        threads = List.of(
                thread(() -> read(client, requests)),
                thread(() -> forwardRequests(requests)),
                thread(() -> read(server, replies)),
                thread(() -> forwardReplies(replies)));
    }

    void open(int serverPort) {
        network.links.add(this);
        try {
            synchronized (network) {
                failIfCut();
            }
            server.connect(new InetSocketAddress(Ports.LOOPBACK, serverPort));
            server.setTcpNoDelay(true);
            client.setTcpNoDelay(true);
            threads.forEach(Thread::start);
        } catch (IOException refused) {
            close();
        }
    }

    Conditions conditions() {
        return subscribed ? network.subscribers : network.commands;
    }

    void close() {
        network.links.remove(this);
        Unchecked.run(client::close);
        Unchecked.run(server::close);
        threads.forEach(Thread::interrupt);
    }

    private static void read(Socket from, BlockingQueue<Chunk> queue) throws InterruptedException {
        byte[] buffer = new byte[CHUNK_BYTES];
        int length;
        do {
            try {
                length = Math.max(0, from.getInputStream().read(buffer));
            } catch (IOException reset) {
                length = 0;
            }
            queue.put(new Chunk(new String(buffer, 0, length, ISO_8859_1), System.nanoTime()));
        } while (length > 0);
    }

    private void forwardRequests(BlockingQueue<Chunk> requests) throws IOException, InterruptedException {
        while (true) {
            Chunk chunk = requests.take();
            noticeSubscription(chunk.bytes);
            awaitPassage(chunk, true);
            synchronized (forwarding) {
                synchronized (network) {
                    Conditions.Drop drop = conditions().drop;
                    dropReply |= drop != null && drop.claim(chunk.bytes);
                }
                server.getOutputStream().write(chunk.bytes.getBytes(ISO_8859_1));
            }
        }
    }

    private void forwardReplies(BlockingQueue<Chunk> replies) throws IOException, InterruptedException {
        while (true) {
            Chunk chunk = replies.take();
            awaitPassage(chunk, false);
            // Waits out a request on its way, which must reach the server before the link closes.
            synchronized (forwarding) {
                if (dropReply) {
                    throw new IOException("Reply dropped");
                }
            }
            client.getOutputStream().write(chunk.bytes.getBytes(ISO_8859_1));
        }
    }

    private void noticeSubscription(String request) {
        if (!subscribed) {
            String text = requestTail + request;
            subscribed = SUBSCRIBE.matcher(text).find();
            requestTail = text.substring(Math.max(0, text.length() - SUBSCRIBE_LENGTH));
        }
    }

    /** Returns when the chunk may go on, and throws when the link is to close instead. */
    private void awaitPassage(Chunk chunk, boolean request) throws IOException, InterruptedException {
        synchronized (network) {
            while (true) {
                failIfCut();
                Conditions now = conditions();
                long early = chunk.arrival + now.delayNanos - System.nanoTime();
                if (request ? now.requestsHeld : now.repliesHeld) {
                    network.wait();
                } else if (early > 0) {
                    TimeUnit.NANOSECONDS.timedWait(network, early);
                } else if (chunk.bytes.isEmpty()) {
                    throw new IOException("Closed by its peer");
                } else {
                    return;
                }
            }
        }
    }

    private void failIfCut() throws IOException {
        if (conditions().cut) {
            throw new IOException("Cut");
        }
    }

    private Thread thread(Unchecked.Action pump) {
        Thread thread = new Thread(
                () -> {
                    try {
                        pump.run();
                    } catch (Exception ended) {
                        close();
                    }
                },
                "fault-proxy-link");
        thread.setDaemon(true);
        return thread;
    }
}
