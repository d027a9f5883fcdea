package dev.baton.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.test.Jdks;
import dev.baton.test.RedisServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The README's program without Spring, built on {@code baton-core} alone. */
@ExtendWith(Installation.Shared.class)
class PlainJavaTest {

    private static final String ONE_WINNER_AND_ONE_RESULT = "count 20, draws 1";

    @AutoClose
    private static final RedisServer redis = RedisServer.start();

    private static String path;

    @BeforeAll
    static void build(Installation baton) throws IOException {
        Project project =
                baton.project("plain", Map.of("dependency", baton.readme().block("xml", "baton-core")));
        project.paste(baton.readme().blockWithRedisAt("java", redis.uri()));
        project.maven(Installation.jdk(17), "compile", "dependency:build-classpath");
        path = project.file("target/classes") + File.pathSeparator + project.classPath();
    }

    @BeforeEach
    void forgetResults() {
        redis.flush();
    }

    @Test
    void theReadmesProgramTakesItsLockAndEnds() throws IOException {
        assertThat(Program.java(Installation.jdk(17), "-cp", path, "example.Main")
                        .finish())
                .containsPattern("Fencing token: [1-9]\\d+");
    }

    @Test
    void locksAndSingleFlightWorkOnTheClassPathOfJava17() throws IOException {
        assertThat(Program.java(Jdks.require(17), "-cp", path, "example.Contest", redis.uri())
                        .finish())
                .contains(ONE_WINNER_AND_ONE_RESULT);
    }

    /** An automatic module cannot require Netty, Jackson or Caffeine, so the command line adds them. */
    @Test
    void locksAndSingleFlightWorkOnTheModulePathOfJava25() throws IOException {
        Path jdk = Jdks.require(25);

        Program program = Program.java(
                jdk, "-p", path, "--add-modules=ALL-MODULE-PATH", "-m", "example/example.Contest", redis.uri());

        assertThat(program.finish()).contains(ONE_WINNER_AND_ONE_RESULT);
    }

    @Test
    void noSpringOrTestLibraryComesAlong() {
        assertThat(path).doesNotContain("springframework", "junit", "assertj", "awaitility", "baton-test", "redisson");
    }
}
