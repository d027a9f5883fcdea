package dev.baton.bench.deployments;

import static dev.baton.bench.Metric.RATE;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.bench.Contender;
import dev.baton.bench.Resources;
import dev.baton.bench.Suite;
import dev.baton.bench.Target;
import dev.baton.bench.Workload;
import dev.baton.bench.locks.LockClient;
import dev.baton.bench.locks.LockLoad;
import dev.baton.test.RedisCluster;
import dev.baton.test.RedisSentinel;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** The exclusive lock's workloads, on more than one server. */
public final class DeploymentSuites {

    private DeploymentSuites() {}

    /** Three primaries without replicas, so that neither library waits for one. */
    public static Suite cluster() {
        return new Suite(
                "cluster",
                Stream.of(LockLoad.SPREAD, LockLoad.HOT)
                        .map(load -> workload(
                                load,
                                onCluster("baton", load, DeploymentSuites::baton),
                                onCluster("redisson", load, DeploymentSuites::redisson)))
                        .toList(),
                List.of(
                        Target.of("spread", RATE, "baton").over("redisson").atLeast(2),
                        Target.of("hot", RATE, "baton").over("redisson").atLeast(5)));
    }

    /** A primary and a replica under Sentinel, with acknowledgement on, as by default, and off. */
    public static Suite acknowledgement() {
        return new Suite(
                "acks",
                Stream.of(LockLoad.SPREAD, LockLoad.HOT, LockLoad.SOLO)
                        .map(load -> workload(
                                load,
                                onSentinel("baton", load, builder -> builder),
                                onSentinel("baton-no-acks", load, builder -> builder.replicaAcks(0))))
                        .toList(),
                List.of());
    }

    private static Workload workload(LockLoad load, Contender... contenders) {
        return new Workload(load.name(), load.description(), List.of(contenders));
    }

    private static Contender onCluster(
            String name, LockLoad load, BiFunction<RedisCluster, Resources, LockClient> connect) {
        return new Contender(name, resources -> {
            RedisCluster cluster = resources.add(RedisCluster.start(3, 0));
            return load.inThisJvm(() -> connect.apply(cluster, resources)).withRedisCpu(cluster.nodes());
        });
    }

    private static Contender onSentinel(String name, LockLoad load, UnaryOperator<BatonBuilder> settings) {
        return new Contender(name, resources -> {
            RedisSentinel redis = resources.add(RedisSentinel.start(1));
            return load.inThisJvm(() -> baton(settings.apply(Baton.builder().uri(redis.uri())), resources))
                    .withRedisCpu(redis.servers());
        });
    }

    private static LockClient baton(RedisCluster cluster, Resources resources) {
        return baton(Baton.builder().cluster(cluster.uris()), resources);
    }

    private static LockClient baton(BatonBuilder builder, Resources resources) {
        Baton baton = resources.add(builder.build());
        return LockClient.ofBaton(claim -> baton.lock(claim.name()));
    }

    private static LockClient redisson(RedisCluster cluster, Resources resources) {
        Config config = new Config();
        config.useClusterServers().addNodeAddress(cluster.uris());
        RedissonClient client = Redisson.create(config);
        resources.onClose(client::shutdown);
        return LockClient.ofJavaLock(claim -> client.getLock(claim.name()));
    }
}
