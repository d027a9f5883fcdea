package dev.baton.bench.locks;

import java.util.List;

/**
 * What one cycle locks.
 *
 * @param resources numbers below {@link Occupancy#RESOURCES}, ascending
 * @param shared whether others may be inside too, as readers or holders of permits
 */
public record Claim(List<Integer> resources, boolean shared) {

    static Claim exclusive(int resource) {
        return new Claim(List.of(resource), false);
    }

    /** Returns the lock name of the first resource. */
    public String name() {
        return nameOf(resources.get(0));
    }

    public List<String> names() {
        return resources.stream().map(Claim::nameOf).toList();
    }

    private static String nameOf(int resource) {
        return "bench:" + resource;
    }
}
