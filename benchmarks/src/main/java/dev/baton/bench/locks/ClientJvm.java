package dev.baton.bench.locks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.bench.Contender;
import dev.baton.bench.Labels;
import dev.baton.bench.Load;
import dev.baton.bench.Resources;
import dev.baton.bench.Tally;
import dev.baton.bench.Trial;
import dev.baton.test.ChildJvm;
import dev.baton.test.RedisServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One client in a JVM of its own. It reads a duration, runs its threads that long, and prints their tally. */
final class ClientJvm {

    static final List<LockLoad> LOADS = List.of(LockLoad.HOT, LockLoad.DUEL);

    private static final String READY = "ready";
    private static final String TALLY = "tally ";

    private ClientJvm() {}

    static Contender contender(LockLoad load, Library library) {
        return new Contender(Labels.of(library), resources -> {
            RedisServer redis = resources.add(RedisServer.start());
            Path occupancy = Files.createTempFile("baton-occupancy-", null);
            resources.onClose(() -> Files.delete(occupancy));
            String[] args = {Integer.toString(LOADS.indexOf(load)), library.name(), redis.uri(), occupancy.toString()};
            List<ChildJvm> jvms = new ArrayList<>();
            for (int i = 0; i < load.clients(); i++) {
                jvms.add(resources.add(ChildJvm.start(List.of("-Xmx256m"), ClientJvm.class, args)));
            }
            jvms.forEach(jvm -> jvm.awaitLine(READY));
            return together(jvms).withRedisCpu(List.of(redis));
        });
    }

    private static Trial together(List<ChildJvm> jvms) {
        return duration -> {
            jvms.forEach(jvm -> jvm.send(duration.toString()));
            List<Tally> tallies = new ArrayList<>();
            for (ChildJvm jvm : jvms) {
                String line = jvm.awaitLine(TALLY, duration.plus(LockClient.MAX_WAIT.multipliedBy(2)));
                tallies.add(Tally.decode(line.substring(TALLY.length())));
            }
            return Tally.sum(tallies).toSample(duration);
        };
    }

    public static void main(String[] args) throws IOException {
        LockLoad load = LOADS.get(Integer.parseInt(args[0]));
        try (Resources resources = new Resources()) {
            LockClient client = Library.valueOf(args[1]).connect(args[2], resources);
            Load.Cycle cycle = load.cycle(List.of(client), Occupancy.inFile(Path.of(args[3]), load.places()));
            System.out.println(READY);
            new BufferedReader(new InputStreamReader(System.in, UTF_8))
                    .lines()
                    .map(duration -> Load.onThreads(load.threads(), Duration.parse(duration), cycle))
                    .forEach(tally -> System.out.println(TALLY + tally.encode()));
        }
    }
}
