package dev.baton.bench.soak;

import dev.baton.bench.soak.Schedule.Step;
import dev.baton.test.ChildJvm;
import dev.baton.test.FaultProxy;
import dev.baton.test.RedisServer;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A {@link Worker} as the run sees it: a JVM and a link to each server, all of which can be broken. */
final class Client implements AutoCloseable {

    private final List<FaultProxy> links = new ArrayList<>();
    private final List<String> jvmOptions = new ArrayList<>(List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xms128m",
            "-Xmx256m",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-Dio.netty.jfr.enabled=false",
            "-Dio.lettuce.core.jfr=false",
            "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider"));
    private volatile ChildJvm jvm;

    /**
     * Starts the worker, without waiting for it.
     *
     * @param classes goes before this JVM's class path
     */
    Client(List<RedisServer> servers, Path classes, Map<String, Object> settings) {
        Map<Integer, Integer> proxyPorts = new HashMap<>();
        for (RedisServer server : servers) {
            FaultProxy link = FaultProxy.to(server.port());
            links.add(link);
            proxyPorts.put(server.port(), link.port());
        }
        jvmOptions.addAll(Detour.jvmOptions(proxyPorts));
        jvmOptions.addAll(List.of("-cp", classes + File.pathSeparator + System.getProperty("java.class.path")));
        settings.forEach((name, value) -> jvmOptions.add("-Dsoak." + name + "=" + value));
        jvm = ChildJvm.start(jvmOptions, Worker.class);
    }

    /** Waits until every kind of work has succeeded, and makes sure that it went through the links. */
    void awaitWorking() {
        order("succeed");
        if (links.stream().allMatch(link -> link.connections() == 0)) {
            throw new IllegalStateException("A worker does not use its proxies. Its output:\n" + jvm.output());
        }
    }

    /** Has the worker carry out an order, and returns the words of its answer. */
    List<String> order(String order) {
        jvm.send(order);
        String answer = jvm.awaitLine(order + ":").substring(order.length() + 1);
        return answer.isEmpty() ? List.of() : List.of(answer.split(" "));
    }

    /** Returns when the fault is over. */
    void suffer(Step step) {
        switch (step.fault()) {
            case KILL -> replace();
            case PAUSE -> pause(step);
            case PAUSE_AT_COMMIT -> {
                order("hold-commits");
                Time.sleepMillis(Worker.COMMIT_HOLD.toMillis() / 2);
                pause(step);
            }
            case CUT -> breakLinks(step, FaultProxy::cut);
            case DELAY -> breakLinks(step, link -> link.delay(Duration.ofMillis(10 + step.pick() % 400)));
            case BLACKHOLE -> breakLinks(step, FaultProxy::blackhole);
            case HOLD_REPLIES -> breakLinks(step, FaultProxy::holdReplies);
            case DROP_REPLY -> links.forEach(link -> link.commands().dropNextReply("EVAL"));
            case LOSE_PUSHES -> {
                links.forEach(link -> link.subscribers().holdReplies());
                Time.sleepMillis(step.lastsMillis());
                links.forEach(link -> link.subscribers().disconnect());
                heal();
            }
            default -> throw new IllegalArgumentException(step.fault() + " is no fault of a client");
        }
    }

    void heal() {
        links.forEach(FaultProxy::heal);
    }

    @Override
    public void close() {
        jvm.close();
        links.forEach(FaultProxy::close);
    }

    private void replace() {
        if (!jvm.isAlive()) {
            throw new IllegalStateException("A worker ended by itself. Its output:\n" + jvm.output());
        }
        jvm.kill();
        jvm = ChildJvm.start(jvmOptions, Worker.class);
        jvm.awaitLine("started");
    }

    private void pause(Step step) {
        jvm.pause();
        Time.sleepMillis(step.lastsMillis());
        jvm.resume();
    }

    /** One fault in four spares a server, so that the client sees only a part of the deployment. */
    private void breakLinks(Step step, Consumer<FaultProxy> fault) {
        List<FaultProxy> broken = new ArrayList<>(links);
        if (links.size() > 1 && step.pick() % 4 == 0) {
            broken.remove(step.pick() / 4 % links.size());
        }
        broken.forEach(fault);
        Time.sleepMillis(step.lastsMillis());
        heal();
    }
}
