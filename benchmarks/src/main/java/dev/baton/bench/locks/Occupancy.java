package dev.baton.bench.locks;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * The exclusion check: counts who is inside each resource, in memory that JVMs can share. A shared claim takes one
 * place and an exclusive claim takes them all.
 */
final class Occupancy {

    static final int RESOURCES = 100_000;

    private static final int BYTES = RESOURCES * Integer.BYTES;
    private static final VarHandle COUNT = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

    private final ByteBuffer counts;
    private final int places;

    private Occupancy(ByteBuffer counts, int places) {
        this.counts = counts;
        this.places = places;
    }

    static Occupancy inMemory(int places) {
        return new Occupancy(ByteBuffer.allocateDirect(BYTES), places);
    }

    static Occupancy inFile(Path file, int places) throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
            return new Occupancy(channel.map(FileChannel.MapMode.READ_WRITE, 0, BYTES), places);
        }
    }

    /** Stays inside the claimed resources for the time of the work, and throws if there was no room. */
    void visit(Claim claim, int workMillis) throws InterruptedException {
        int weight = claim.shared() ? 1 : places;
        int fullest = add(claim, weight);
        if (workMillis > 0) {
            // Not parkNanos, which a permit left over from waiting for the lock would cut short.
            Thread.sleep(workMillis);
        }
        add(claim, -weight);
        if (fullest > places) {
            throw new IllegalStateException("Exclusion broken: too many holders of " + claim.names());
        }
    }

    private int add(Claim claim, int weight) {
        int fullest = 0;
        for (int resource : claim.resources()) {
            fullest = Math.max(fullest, (int) COUNT.getAndAdd(counts, resource * Integer.BYTES, weight) + weight);
        }
        return fullest;
    }
}
