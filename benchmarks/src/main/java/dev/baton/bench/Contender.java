package dev.baton.bench;

/** One way to do a workload: a row of the table. */
public record Contender(String name, Setup setup) {

    /** Starts the servers and clients that a contender needs. They stay up until its workload ends. */
    @FunctionalInterface
    public interface Setup {
        Trial open(Resources resources) throws Exception;
    }
}
