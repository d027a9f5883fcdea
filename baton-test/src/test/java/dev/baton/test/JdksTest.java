package dev.baton.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JdksTest {

    @Test
    void findsOnlyAJdkOfTheVersionAskedFor(@TempDir Path user) throws IOException {
        install(user.resolve(".jdks/a-runtime"), "91.0.1", "java");
        install(user.resolve(".jdks/b-other-version"), "910", "javac");
        Path jdk = install(user.resolve(".jdks/c-macos/Contents/Home"), "91.0.1", "javac");

        try (ChildJvm child =
                ChildJvm.start(List.of("-Duser.home=" + user, "-Dbaton.test.require=true"), Finder.class)) {
            assertThat(child.awaitLine("found ")).isEqualTo("found " + jdk);
            assertThat(child.awaitLine("Exception")).contains("JDK 92 (JAVA92_HOME)", "forbids skipping");
        }
    }

    private static Path install(Path home, String version, String program) throws IOException {
        Path file =
                Files.createFile(Files.createDirectories(home.resolve("bin")).resolve(program));
        assertThat(file.toFile().setExecutable(true)).isTrue();
        Files.writeString(home.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
        return home;
    }

    static final class Finder {
        public static void main(String[] args) {
            System.out.println("found " + Jdks.require(91));
            Jdks.require(92);
        }

        private Finder() {}
    }
}
