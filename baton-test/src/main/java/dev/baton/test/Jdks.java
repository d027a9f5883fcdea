package dev.baton.test;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds an installed JDK by its feature version, such as 25. */
public final class Jdks {

    private Jdks() {}

    /**
     * Returns the JDK's home: the one in an environment variable such as {@code JAVA25_HOME}, else this JVM's, else one
     * in the folders that Linux, macOS, SDKMAN! and IntelliJ IDEA install to.
     *
     * @throws IllegalStateException if the variable is set to anything but a JDK of that version
     */
    public static Optional<Path> find(int version) {
        String named = System.getenv(variable(version));
        if (named == null || named.isBlank()) {
            return installed().filter(home -> isJdk(home, version)).findFirst();
        }
        if (!isJdk(Path.of(named), version)) {
            throw new IllegalStateException(variable(version) + " is " + named + ", which is not a JDK " + version);
        }
        return Optional.of(Path.of(named));
    }

    /** Like {@link #find}. If there is none, the rule of {@link Programs#require} applies. */
    public static Path require(int version) {
        return find(version).orElseThrow(() -> Programs.absent("JDK " + version + " (" + variable(version) + ")"));
    }

    private static String variable(int version) {
        return "JAVA" + version + "_HOME";
    }

    private static Stream<Path> installed() {
        String user = System.getProperty("user.home");
        List<File> folders = List.of(
                new File("/usr/lib/jvm"),
                new File("/Library/Java/JavaVirtualMachines"),
                new File(user, "Library/Java/JavaVirtualMachines"),
                new File(user, ".sdkman/candidates/java"),
                new File(user, ".jdks"));
        Stream<Path> others = folders.stream()
                .flatMap(folder -> Stream.ofNullable(folder.listFiles()))
                .flatMap(homes -> Arrays.stream(homes).sorted().map(File::toPath))
                .flatMap(home -> Stream.of(home, home.resolve("Contents/Home")));
        return Stream.concat(Stream.of(Path.of(System.getProperty("java.home"))), others);
    }

    private static boolean isJdk(Path home, int version) {
        Path release = home.resolve("release");
        return Files.isExecutable(home.resolve("bin/javac"))
                && Files.isReadable(release)
                && Pattern.compile("JAVA_VERSION=\"" + version + "\\D")
                        .matcher(Unchecked.get(() -> Files.readString(release)))
                        .find();
    }
}
