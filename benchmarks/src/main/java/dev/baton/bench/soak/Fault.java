package dev.baton.bench.soak;

/** What a schedule can do to a client or to Redis. */
enum Fault {
    KILL,
    PAUSE,
    /** A pause between the last check of the lease and the commit, which only a fence can make safe. */
    PAUSE_AT_COMMIT,
    CUT,
    DELAY,
    BLACKHOLE,
    HOLD_REPLIES,
    DROP_REPLY,
    /** Holds back, then loses, what Redis publishes to the client. Its commands still work. */
    LOSE_PUSHES,

    FLUSH,
    /** Kills a primary and starts it empty, too quickly for a failover. */
    RESTART,
    /** Pauses a primary: one that has a replica, until it is replaced. */
    FREEZE,
    /** Kills a primary, and starts it again once it is replaced. */
    CRASH,
    FAILOVER,
    STALL_REPLICA,
    MIGRATE;

    boolean strikesClient() {
        return compareTo(FLUSH) < 0;
    }

    /** No failover is listed: a replica has every grant that was acknowledged. */
    boolean losesData() {
        return this == FLUSH || this == RESTART;
    }
}
