package dev.baton.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramsTest {

    static final class NeedsAbsentProgram {
        public static void main(String[] args) {
            Programs.require("no-such-program");
        }
    }

    static final class NeedsRedis {
        public static void main(String[] args) {
            RedisServer.start().close();
        }
    }

    @Test
    void findsOnlyExecutablesOnThePathOrInGivenFolders(@TempDir Path folder) throws Exception {
        Path tool = Files.createFile(folder.resolve("some-tool"));
        assertThat(Programs.require("sh")).isExecutable();
        assertThat(Programs.find("some-tool", folder)).isEmpty();

        tool.toFile().setExecutable(true);
        assertThat(Programs.find("some-tool")).isEmpty();
        assertThat(Programs.find("some-tool", folder)).contains(tool);
        assertThat(Programs.find(tool.toString())).contains(tool);
    }

    @ParameterizedTest
    @CsvSource({
        "false, false, TestAbortedException",
        "true, false, IllegalStateException",
        "false, true, IllegalStateException"
    })
    void absentProgramSkipsUnlessRequired(String required, String ci, String exception) {
        ProcessBuilder builder = new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-Dbaton.test.require=" + required,
                "-cp",
                System.getProperty("java.class.path"),
                NeedsAbsentProgram.class.getName());
        builder.environment().put("CI", ci);

        assertThat(new OwnedProcess("child", builder, "KILL")
                        .awaitLine("an exception", line -> line.startsWith("Exception"), OwnedProcess.PATIENCE))
                .contains(exception, "'no-such-program' is not installed");
    }

    @Test
    void wrongRedisSettingFailsInsteadOfTestingAnotherServer() {
        try (ChildJvm child = ChildJvm.start(List.of("-Dbaton.test.redis=/no/such/redis"), NeedsRedis.class)) {
            assertThat(child.awaitLine("Exception")).contains("baton.test.redis", "/no/such/redis");
        }
    }
}
