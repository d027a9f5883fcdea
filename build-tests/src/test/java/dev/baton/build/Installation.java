package dev.baton.build;

import dev.baton.test.Jdks;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.springframework.util.FileSystemUtils;

/**
 * Baton as a user has it: cloned, and installed by the README's command. The clone holds the working tree, committed or
 * not. The local repository is a temporary one that links to everything in the real one but {@code dev/baton}, so
 * downloads are shared and Baton's own artifacts are not.
 */
final class Installation implements AutoCloseable {

    static final String VERSION = System.getProperty("baton.version");

    private final Path folder = Files.createTempDirectory("baton-outside-").toRealPath();
    private final Path repository = folder.resolve("repository");
    private final Readme readme;

    private Installation() throws IOException {
        try {
            Path outer = Path.of(System.getProperty("outer.repository"));
            linkAllBut("dev", outer, repository);
            linkAllBut("baton", outer.resolve("dev"), repository.resolve("dev"));
            Path clone = cloneWorkingTree();
            readme = new Readme(Files.readString(clone.resolve("README.md")));
            // The build that runs this test mostly has Java 17, so this one covers the other end.
            maven(jdk(25), clone, readme.installArguments());
        } catch (Throwable e) {
            close();
            throw e;
        }
    }

    /** Returns that JDK, or else this one. A test that is about the version calls {@link Jdks#require}. */
    static Path jdk(int version) {
        return Jdks.find(version).orElse(Path.of(System.getProperty("java.home")));
    }

    Readme readme() {
        return readme;
    }

    Path repository() {
        return repository;
    }

    /** Returns an installed file, such as the one that ends in {@code -sources.jar}. */
    Path file(String artifact, String ending) {
        return repository.resolve(Path.of("dev/baton", artifact, VERSION, artifact + "-" + VERSION + ending));
    }

    /** Starts a project from one of the folders in the test resources. */
    Project project(String template, Map<String, String> values) throws IOException {
        return new Project(this, Files.createTempDirectory(folder, template + "-"), template, values);
    }

    /** Runs one build at a time, since Maven 3.8 does not guard its downloads from other processes. */
    synchronized void maven(Path jdk, Path project, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("outer.maven") + "/bin/mvn", "-B", "-ntp", "-Dmaven.repo.local=" + repository));
        for (String settings : List.of("settings", "global-settings")) {
            File file = new File(System.getProperty("outer." + settings));
            if (file.isFile()) {
                command.addAll(List.of("--" + settings, file.getAbsolutePath()));
            }
        }
        if (System.getProperty("outer.offline").equals("offline=true")) {
            command.add("--offline");
        }
        command.addAll(arguments);
        ProcessBuilder maven = new ProcessBuilder(command).directory(project.toFile());
        maven.environment().put("JAVA_HOME", jdk.toString());
        maven.environment().merge("MAVEN_OPTS", " -XX:TieredStopAtLevel=1", String::concat);
        new Program(maven).finish();
    }

    @Override
    public void close() throws IOException {
        FileSystemUtils.deleteRecursively(folder); // Follows no link.
    }

    private Path cloneWorkingTree() throws IOException {
        Path origin = folder.resolve("origin.git");
        String tree = "--work-tree=" + Path.of("..").toRealPath();
        git("init", "--bare", origin.toString());
        git("--git-dir=" + origin, tree, "add", "--all");
        git("--git-dir=" + origin, tree, "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Working tree");
        git("clone", origin.toUri().toString(), "baton");
        return folder.resolve("baton");
    }

    private void git(String... arguments) throws IOException {
        ProcessBuilder git = new ProcessBuilder("git").directory(folder.toFile());
        git.command().addAll(List.of(arguments));
        // Keeps out the user's hooks and signing, and the repository of a hook that may have started this build.
        git.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        git.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
        new Program(git).finish();
    }

    private static void linkAllBut(String name, Path from, Path to) throws IOException {
        Files.createDirectories(to);
        if (Files.isDirectory(from)) {
            for (File group : from.toFile().listFiles(it -> !it.getName().equals(name))) {
                Files.createSymbolicLink(to.resolve(group.getName()), group.toPath());
            }
        }
    }

    /** Gives every test the same installation, and deletes it after the last. */
    static final class Shared implements ParameterResolver {

        // Remembers a failure too, which every test would otherwise wait for again.
        private static final FutureTask<Installation> INSTALL = new FutureTask<>(Installation::new);

        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Installation.class;
        }

        @Override
        public Installation resolveParameter(ParameterContext parameter, ExtensionContext context) {
            INSTALL.run();
            try {
                context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).put(Installation.class, INSTALL.get());
                return INSTALL.get();
            } catch (ExecutionException | InterruptedException e) {
                throw new IllegalStateException("Baton was not installed", e);
            }
        }
    }
}
