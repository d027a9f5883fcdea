package dev.baton.bench.soak;

/** How Redis is deployed. */
enum Topology {
    SINGLE,
    /** A primary, a replica and three sentinels. */
    SENTINEL,
    /** Three primaries with a replica each. */
    CLUSTER;

    boolean suffers(Fault fault) {
        return switch (fault) {
            case CRASH, FAILOVER, STALL_REPLICA -> this != SINGLE;
            case MIGRATE -> this == CLUSTER;
            default -> true;
        };
    }

    Deployment start() {
        return switch (this) {
            case SINGLE -> new Deployment.Single();
            case SENTINEL -> new Deployment.Sentinel();
            case CLUSTER -> new Deployment.Cluster();
        };
    }
}
