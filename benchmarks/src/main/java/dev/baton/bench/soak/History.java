package dev.baton.bench.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.bench.Labels;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * All that happened in a run.
 *
 * @param calm when the last fault had been repaired
 * @param rows the final value of each row
 * @param hanging the work of each thread whose last call never returned
 * @param stillHeld the names that could not be acquired after all work had stopped
 */
record History(
        int clients,
        long start,
        long calm,
        List<Hold> holds,
        List<Injection> faults,
        Map<String, Long> rows,
        List<String> hanging,
        List<String> stillHeld) {

    /** A fault, from just before it began until it had been repaired. */
    record Injection(Fault fault, String victim, long from, long until) {
        String toLine() {
            return Labels.of(fault) + " " + victim + " " + from + " " + until;
        }
    }

    static List<Hold> readHolds(Path folder) throws IOException {
        List<Hold> holds = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "holds-*")) {
            for (Path file : files) {
                String text = Files.readString(file);
                // A kill can cut the last line short.
                text.substring(0, text.lastIndexOf('\n') + 1)
                        .lines()
                        .map(Hold::parse)
                        .forEach(holds::add);
            }
        }
        return holds;
    }

    /** One process's file of holds. It has no buffer, so a kill loses only the holds that are still open. */
    static final class Recorder {
        private final FileOutputStream file;

        Recorder(Path folder) throws IOException {
            file = new FileOutputStream(
                    Files.createTempFile(folder, "holds-", ".txt").toFile(), true);
        }

        void record(List<Hold> holds) {
            StringBuilder lines = new StringBuilder();
            holds.forEach(hold -> lines.append(hold.toLine()).append('\n'));
            try {
                file.write(lines.toString().getBytes(UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
