package dev.baton.bench;

import java.util.List;

/** One table and its targets. It only describes: nothing starts until a contender is opened. */
public record Suite(String name, List<Workload> workloads, List<Target> targets) {

    /** Refuses a target that names no row, since it would never be judged. */
    public Suite {
        for (Target target : targets) {
            for (String contender : target.contenders()) {
                if (workloads.stream().noneMatch(w -> w.name().equals(target.workload()) && w.has(contender))) {
                    throw new IllegalArgumentException(
                            "Suite " + name + " has no contender " + contender + " on " + target.workload());
                }
            }
        }
    }

    boolean judges(Workload workload, Contender contender) {
        return targets.stream()
                .anyMatch(target -> target.workload().equals(workload.name())
                        && target.contenders().contains(contender.name()));
    }
}
