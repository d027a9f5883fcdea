package dev.baton.bench.matrix;

import dev.baton.bench.Labels;
import dev.baton.bench.Load;
import dev.baton.bench.Metric;
import dev.baton.bench.Resources;
import dev.baton.bench.Suite;
import dev.baton.bench.Trial;
import dev.baton.bench.Workload;
import dev.baton.test.RedisServer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A kind of load: how many callers use which names over which link. */
public enum Shape {
    SKEWED(2, 64, "Zipf-distributed names"),
    LONG_NAMES(2, 64, "names of about 1,000 bytes"),
    THREADS_2(1, 2, "short names"),
    THREADS_500(2, 500, "short names"),
    VIRTUAL_10000(2, 10_000, "virtual threads, short names"),
    LINK_1MS(2, 64, "short names, about 1 ms to Redis and back");

    private static final Metric PING = new Metric("PING, ms");
    /** With a prefix and a number, this is just within the limits for a lock's name and a value's key. */
    private static final String PADDING = "n".repeat(980);

    private final int clients;
    /** Of all clients together. */
    public final int callers;

    private final String what;

    Shape(int clients, int callers, String what) {
        this.clients = clients;
        this.callers = callers;
        this.what = what;
    }

    /** Opens clients of the Redis at an address, and returns their load. */
    @FunctionalInterface
    public interface Clients {
        Trial connect(String uri) throws Exception;
    }

    /** Makes the workload of one cell of a matrix. */
    @FunctionalInterface
    public interface Cell<F, V> {
        Workload workload(String name, F feature, V via, Shape shape);
    }

    /** Returns a suite with a workload named {@code feature/interface/shape} for each combination. */
    public static <F extends Enum<F>, V extends Enum<V>> Suite matrix(
            String suite, F[] features, V[] interfaces, Cell<F, V> cell) {
        List<Workload> workloads = new ArrayList<>();
        for (F feature : features) {
            for (V via : interfaces) {
                for (Shape shape : values()) {
                    String name = Labels.of(feature) + "/" + Labels.of(via) + "/" + Labels.of(shape);
                    workloads.add(cell.workload(name, feature, via, shape));
                }
            }
        }
        return new Suite(suite, workloads, List.of());
    }

    public String description() {
        return callers + " callers on " + (clients == 1 ? "1 client" : clients + " clients") + ", " + what;
    }

    public boolean isRunnable() {
        return this != VIRTUAL_10000 || Load.hasVirtualThreads();
    }

    /** Returns what stands before the number in each name. */
    public String padding() {
        return this == LONG_NAMES ? PADDING : "";
    }

    /** Returns how many names are in use, given the count for shapes in which all are equally likely. */
    public int names(int uniform) {
        return this == SKEWED ? 10 * uniform : uniform;
    }

    /** Returns a source of random numbers below the count. When skewed, the n-th is drawn 1/n as often as the first. */
    public IntSupplier draw(int count) {
        if (this != SKEWED) {
            return () -> ThreadLocalRandom.current().nextInt(count);
        }
        double[] sums =
                IntStream.rangeClosed(1, count).mapToDouble(n -> 1.0 / n).toArray();
        Arrays.parallelPrefix(sums, Double::sum);
        return () -> {
            int found = Arrays.binarySearch(sums, ThreadLocalRandom.current().nextDouble(sums[count - 1]));
            return found < 0 ? -found - 1 : found;
        };
    }

    /** Returns one for each client. */
    public <T> List<T> connect(Supplier<T> client) {
        return Stream.generate(client).limit(clients).toList();
    }

    public Trial onThreads(Load.Cycle cycle) {
        return this == VIRTUAL_10000 ? Load.ofVirtualThreads(callers, cycle) : Load.ofThreads(callers, cycle);
    }

    /** Starts a Redis behind this shape's link. Its CPU time and the link's round trip join the clients' samples. */
    public Trial open(Resources resources, Clients load) throws Exception {
        RedisServer redis = resources.add(RedisServer.start());
        int port = this == LINK_1MS ? resources.add(new SlowLink(redis.port())).port() : redis.port();
        Trial trial = load.connect("redis://127.0.0.1:" + port).withRedisCpu(List.of(redis));
        return this == LINK_1MS ? duration -> trial.measure(duration).with(PING, SlowLink.pingMillis(port)) : trial;
    }
}
