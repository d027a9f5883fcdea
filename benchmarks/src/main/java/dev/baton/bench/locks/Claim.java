package dev.baton.bench.locks;

import java.util.List;

/**
 * What one cycle locks.
 *
 * @param resources numbers below {@link Occupancy#RESOURCES}, ascending
 * @param shared whether others may be inside too, as readers or holders of permits
 * @param padding stands before the number in each name
 */
public record Claim(List<Integer> resources, boolean shared, String padding) {

    /** A lock's name is this, a colon and a key. */
    static final String GROUP = "bench";

    Claim(List<Integer> resources, boolean shared) {
        this(resources, shared, "");
    }

    static Claim exclusive(int resource) {
        return new Claim(List.of(resource), false);
    }

    /** Returns the lock name of the first resource. */
    public String name() {
        return nameOf(resources.get(0));
    }

    public List<String> names() {
        return resources.stream().map(this::nameOf).toList();
    }

    /** Returns the key of the first resource. */
    public String key() {
        return padding + resources.get(0);
    }

    public List<String> keys() {
        return resources.stream().map(resource -> padding + resource).toList();
    }

    private String nameOf(int resource) {
        return GROUP + ":" + padding + resource;
    }
}
