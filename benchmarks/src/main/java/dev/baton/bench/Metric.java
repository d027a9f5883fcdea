package dev.baton.bench;

/**
 * Something measured. Suites may define their own.
 *
 * @param label with its unit
 * @param shown whether it is a column of the table
 */
public record Metric(String label, boolean shown) {

    public static final Metric RATE = new Metric("Cycles/s");
    public static final Metric P99_WAIT = new Metric("p99 wait, ms");
    public static final Metric CLIENT_CPU = new Metric("Client CPU/cycle, us");
    public static final Metric REDIS_CPU = new Metric("Redis CPU/cycle, us");
    /** Includes cycles that ended after the time was up. */
    public static final Metric CYCLES = new Metric("Cycles", false);
    /** Seconds of JIT compilation per second, which tells when the warm-up is over. */
    public static final Metric COMPILING = new Metric("Compiling", false);

    public Metric(String label) {
        this(label, true);
    }
}
