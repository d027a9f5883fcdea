package dev.baton.build;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.springframework.util.PropertyPlaceholderHelper;

/** A user's Maven project, outside this repository. Its code is in the package {@code example}. */
final class Project {

    private final Installation installation;
    private final Path folder;

    /** Copies the template's Java files, and its POM with each <code>{{name}}</code> filled in. */
    Project(Installation installation, Path folder, String template, Map<String, String> values) throws IOException {
        this.installation = installation;
        this.folder = folder;
        Path source = Path.of("src/test/resources", template);
        String pom = Files.readString(source.resolve("pom.xml"));
        write("pom.xml", new PropertyPlaceholderHelper("{{", "}}").replacePlaceholders(pom, values::get));
        for (File file : source.toFile().listFiles(it -> it.getName().endsWith(".java"))) {
            String under = file.getName().equals("module-info.java") ? "src/main/java/" : "src/main/java/example/";
            write(under + file.getName(), Files.readString(file.toPath()));
        }
    }

    /** Adds a class as the README shows it: whole, but for its package. */
    void paste(String snippet) throws IOException {
        String name = snippet.replaceFirst("(?s).*?public class (\\w+).*", "$1");
        write("src/main/java/example/" + name + ".java", "package example;\n\n" + snippet);
    }

    void write(String path, String text) throws IOException {
        Files.createDirectories(file(path).getParent());
        Files.writeString(file(path), text);
    }

    Path file(String path) {
        return folder.resolve(path);
    }

    void maven(Path jdk, String... arguments) throws IOException {
        installation.maven(jdk, folder, List.of(arguments));
    }

    /** Returns what {@code dependency:build-classpath} wrote. */
    String classPath() throws IOException {
        return Files.readString(file("target/classpath"));
    }
}
