package dev.baton.test;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A folder that is deleted on close, or else when this JVM ends. */
final class TempFolder implements AutoCloseable {

    private final Path path;
    private final Tether tether;

    TempFolder(String purpose) {
        path = Unchecked.get(() -> Files.createTempDirectory("baton-" + purpose + "-"));
        // The pause lets the server that writes here die first.
        tether = new Tether("sleep 1; rm -rf \"$1\"", path.toString());
    }

    Path path() {
        return path;
    }

    Path write(String name, String text) {
        return Unchecked.get(() -> Files.writeString(path.resolve(name), text));
    }

    @Override
    public void close() {
        if (Files.exists(path)) {
            Unchecked.run(() -> {
                try (Stream<Path> files = Files.walk(path)) {
                    for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                        Files.deleteIfExists(file);
                    }
                }
            });
        }
        tether.cancel();
    }
}
