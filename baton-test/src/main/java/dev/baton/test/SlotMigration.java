package dev.baton.test;

import java.util.List;

/** A slot on its way to another primary. Until {@link #finish}, its old owner answers ASK for keys that it lacks. */
public final class SlotMigration {

    private final String slot;
    private final RedisServer source;
    private final RedisServer target;
    private final RedisCluster cluster;

    SlotMigration(RedisCluster cluster, int slot, RedisServer source, RedisServer target) {
        this.cluster = cluster;
        this.slot = Integer.toString(slot);
        this.source = source;
        this.target = target;
        target.command("CLUSTER", "SETSLOT", this.slot, "IMPORTING", RedisCluster.id(source));
        source.command("CLUSTER", "SETSLOT", this.slot, "MIGRATING", RedisCluster.id(target));
    }

    /** Moves one key, if it exists. A command that names both moved and unmoved keys then gets TRYAGAIN. */
    public void moveKey(String key) {
        source.command("MIGRATE", Ports.HOST, Integer.toString(target.port()), key, "0", "5000", "REPLACE");
    }

    /** Moves every key of the slot. Keys must be UTF-8 text without line breaks. */
    public void moveKeys() {
        for (List<String> keys = someKeys(); !keys.isEmpty(); keys = someKeys()) {
            keys.forEach(this::moveKey);
        }
    }

    /** Moves the keys that are left, gives the slot to the target, and waits until every node knows. */
    public void finish() {
        moveKeys();
        String owner = RedisCluster.id(target);
        target.command("CLUSTER", "SETSLOT", slot, "NODE", owner);
        source.command("CLUSTER", "SETSLOT", slot, "NODE", owner);
        cluster.awaitOwner(Integer.parseInt(slot), target::equals);
    }

    private List<String> someKeys() {
        return source.command("CLUSTER", "GETKEYSINSLOT", slot, "100").lines().toList();
    }
}
