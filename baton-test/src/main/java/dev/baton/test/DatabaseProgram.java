package dev.baton.test;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How to set up and start one kind of database. Under root it runs as {@code nobody}, since PostgreSQL refuses root. */
abstract class DatabaseProgram {

    static final String USER = "baton";

    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));
    private static final String NOBODY = "65534";

    abstract String scheme();

    /** Names a database that exists from the start. */
    abstract String firstDatabase();

    abstract void install(TempFolder folder, String password);

    abstract OwnedProcess start(Path folder, int port);

    /** Gives the folder and its files to the server's user, and runs the set-up command there. */
    static void runInstaller(Path folder, Path program, String... args) {
        if (ROOT) {
            Unchecked.run(() -> {
                try (Stream<Path> files = Files.walk(folder)) {
                    for (Path file : files.toList()) {
                        Files.setAttribute(file, "unix:uid", Integer.valueOf(NOBODY));
                    }
                }
            });
        }
        OwnedProcess installer = new OwnedProcess(program.toString(), command(folder, program, args), "KILL");
        try {
            if (installer.awaitExit() != 0) {
                throw installer.failure("failed");
            }
        } finally {
            installer.kill();
        }
    }

    static ProcessBuilder command(Path folder, Path program, String... args) {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            // Unlike su, setpriv becomes the server, so signals reach it.
            command.add(Programs.require("setpriv").toString());
            command.addAll(List.of("--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.add(program.toString());
        command.addAll(List.of(args));
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("LC_ALL", "C");
        builder.environment().put("TMPDIR", folder.toString());
        return builder;
    }
}
