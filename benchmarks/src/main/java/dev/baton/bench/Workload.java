package dev.baton.bench;

import java.util.List;

/**
 * One job, done by several contenders side by side.
 *
 * @param timed whether it is warmed up and repeated; if not, each contender is measured once
 */
public record Workload(String name, String description, List<Contender> contenders, boolean timed) {

    public Workload(String name, String description, List<Contender> contenders) {
        this(name, description, contenders, true);
    }

    boolean has(String contender) {
        return contenders.stream().anyMatch(candidate -> candidate.name().equals(contender));
    }
}
