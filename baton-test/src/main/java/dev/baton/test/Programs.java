package dev.baton.test;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds the programs that a test needs, and skips the test where one is not installed. */
public final class Programs {

    private Programs() {}

    /** Looks for an executable on the PATH and then in the given folders. An absolute path stands for itself. */
    public static Optional<Path> find(String program, Path... moreFolders) {
        String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
        return Stream.concat(Arrays.stream(path.split(File.pathSeparator)).map(Path::of), Arrays.stream(moreFolders))
                .map(folder -> folder.resolve(program).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /**
     * Like {@link #find}, but skips the running test if the program is absent, and prints why.
     *
     * @throws IllegalStateException instead of skipping, if the system property {@code baton.test.require} or the
     *     environment variable {@code CI} is {@code true}
     */
    public static Path require(String program, Path... moreFolders) {
        return find(program, moreFolders).orElseThrow(() -> absent(program));
    }

    static RuntimeException absent(String program) {
        String reason = "'" + program + "' is not installed";
        if (Boolean.getBoolean("baton.test.require") || Boolean.parseBoolean(System.getenv("CI"))) {
            return new IllegalStateException(reason + ", and baton.test.require or CI forbids skipping its tests");
        }
        System.err.println("Skipping a test: " + reason);
        return new TestAbortedException(reason);
    }
}
