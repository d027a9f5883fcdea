package dev.baton.bench;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.zip.DataFormatException;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;

/**
 * What a {@link Load} counted. Tallies of loads that ran at the same time in several JVMs add up.
 *
 * @param inTime cycles that ended before the time was up
 * @param waits of all cycles, in nanoseconds, so that a caller starved to the end counts too
 */
public record Tally(double inTime, long cpuNanos, long compileMillis, Histogram waits) {

    private static final int DIGITS = 2;

    static Histogram noWaits() {
        return new AtomicHistogram(Duration.ofHours(1).toNanos(), DIGITS);
    }

    public static Tally sum(List<Tally> tallies) {
        Histogram waits = noWaits();
        tallies.forEach(tally -> waits.add(tally.waits));
        return new Tally(
                tallies.stream().mapToDouble(Tally::inTime).sum(),
                tallies.stream().mapToLong(Tally::cpuNanos).sum(),
                tallies.stream().mapToLong(Tally::compileMillis).sum(),
                waits);
    }

    public Sample toSample(Duration duration) {
        double seconds = duration.toNanos() / 1e9;
        return Sample.of(Metric.RATE, inTime / seconds)
                .with(Metric.P99_WAIT, waits.getValueAtPercentile(99) / 1e6)
                .with(Metric.CLIENT_CPU, cpuNanos / 1e3 / waits.getTotalCount())
                .with(Metric.CYCLES, (double) waits.getTotalCount())
                .with(Metric.COMPILING, compileMillis / 1e3 / seconds);
    }

    /** Returns one line for {@link #decode}. */
    public String encode() {
        ByteBuffer histogram = ByteBuffer.allocate(waits.getNeededByteBufferCapacity());
        int length = waits.encodeIntoCompressedByteBuffer(histogram);
        return inTime + " " + cpuNanos + " " + compileMillis + " "
                + Base64.getEncoder().encodeToString(Arrays.copyOf(histogram.array(), length));
    }

    public static Tally decode(String line) throws DataFormatException {
        String[] words = line.split(" ", -1);
        return new Tally(
                Double.parseDouble(words[0]),
                Long.parseLong(words[1]),
                Long.parseLong(words[2]),
                Histogram.fromString(words[3]));
    }
}
