package dev.baton.bench.locks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OccupancyTest {

    private static final Claim SHARED = new Claim(List.of(0), true);

    private final List<Thread> holders = new ArrayList<>();
    private Path file;

    @BeforeEach
    void createFile(@TempDir Path folder) throws IOException {
        file = Files.createFile(folder.resolve("occupancy"));
    }

    @AfterEach
    void endHolders() {
        holders.forEach(Thread::interrupt);
    }

    @Test
    void exclusiveHolderLeavesRoomForNobodyOnItsNames() throws Exception {
        hold(new Claim(List.of(0, 2), false));

        assertThat(fits(Claim.exclusive(1))).isTrue();
        assertThat(fits(SHARED)).isFalse();
        assertThat(fits(new Claim(List.of(1, 2), false))).isFalse();
    }

    @Test
    void sharedHoldersFitUpToThePlacesAndKeepWritersOut() throws Exception {
        hold(SHARED);
        assertThat(fits(SHARED)).isTrue();
        assertThat(fits(Claim.exclusive(0))).isFalse();

        hold(SHARED);
        assertThat(fits(SHARED)).isFalse();
    }

    /** Each call maps the file anew, as another JVM would. */
    private Occupancy occupancy() throws IOException {
        return Occupancy.inFile(file, 2);
    }

    private void hold(Claim claim) throws IOException {
        Occupancy occupancy = occupancy();
        Thread holder = new Thread(() -> {
            try {
                occupancy.visit(claim, 60_000);
            } catch (InterruptedException testEnded) {
                Thread.currentThread().interrupt();
            }
        });
        holders.add(holder);
        holder.start();
        await().pollInterval(Duration.ofMillis(2)).until(() -> holder.getState() == Thread.State.TIMED_WAITING);
    }

    private boolean fits(Claim claim) throws Exception {
        try {
            occupancy().visit(claim, 0);
            return true;
        } catch (IllegalStateException broken) {
            return false;
        }
    }
}
