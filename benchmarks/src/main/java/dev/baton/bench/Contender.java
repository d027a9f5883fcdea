package dev.baton.bench;

/** One way to do a workload: a row of the table. */
public record Contender(String name, Role role, Setup setup) {

    /** The part in a workload's ratio, which is Baton's rate over the best peer's. */
    public enum Role {
        BATON,
        PEER,
        /** A variant or a limit, shown for reference. */
        NONE
    }

    /** Starts the servers and clients that a contender needs. They stay up until its workload ends. */
    @FunctionalInterface
    public interface Setup {
        Trial open(Resources resources) throws Exception;
    }

    public Contender(String name, Setup setup) {
        this(name, Role.NONE, setup);
    }
}
