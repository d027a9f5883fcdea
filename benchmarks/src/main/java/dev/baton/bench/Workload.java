package dev.baton.bench;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One job, done by several contenders side by side.
 *
 * @param family workloads of one family run much the same code, so only the first warms a contender up in full. Null
 *     for a workload that is not timed: each contender is then measured once, cold.
 * @param byDefault false for one that runs only when it is named in full
 */
public record Workload(
        String name,
        String description,
        List<Contender> contenders,
        @Nullable String family,
        boolean byDefault) {

    public Workload(String name, String description, List<Contender> contenders) {
        this(name, description, contenders, name, true);
    }

    public static Workload untimed(String name, String description, List<Contender> contenders) {
        return new Workload(name, description, contenders, null, true);
    }

    boolean timed() {
        return family != null;
    }

    boolean has(String contender) {
        return contenders.stream().anyMatch(candidate -> candidate.name().equals(contender));
    }

    /** Returns the words that choose it: its name and, unless it must be named in full, each part between slashes. */
    Stream<String> selectors() {
        return byDefault ? parts(name) : Stream.of(name);
    }

    static Stream<String> parts(String name) {
        return Stream.concat(Stream.of(name), Stream.of(name.split("/", -1)));
    }

    Workload keeping(Predicate<Contender> chosen) {
        return new Workload(
                name, description, contenders.stream().filter(chosen).toList(), family, byDefault);
    }
}
