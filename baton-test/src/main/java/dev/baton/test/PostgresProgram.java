package dev.baton.test;

import java.nio.file.Path;
import java.util.stream.IntStream;

final class PostgresProgram extends DatabaseProgram {

    // Debian keeps the server off the PATH, in a folder per major version. The newest wins.
    private static final Path[] DEBIAN_FOLDERS = IntStream.iterate(30, version -> version >= 12, version -> version - 1)
            .mapToObj(version -> Path.of("/usr/lib/postgresql/" + version + "/bin"))
            .toArray(Path[]::new);

    private final Path installer = Programs.require("initdb", DEBIAN_FOLDERS);

    @Override
    String scheme() {
        return "postgresql";
    }

    @Override
    String firstDatabase() {
        return "postgres";
    }

    @Override
    void install(TempFolder folder, String password) {
        runInstaller(
                folder.path(),
                installer,
                "--pgdata=data",
                "--username=" + USER,
                "--pwfile=" + folder.write("password", password),
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--no-sync");
    }

    @Override
    OwnedProcess start(Path folder, int port) {
        ProcessBuilder command = command(
                folder,
                installer.resolveSibling("postgres"),
                "-Ddata",
                "--port=" + port,
                "--listen_addresses=" + Ports.HOST,
                "--unix_socket_directories=",
                "--max_connections=200",
                "--fsync=off",
                "--synchronous_commit=off",
                "--full_page_writes=off");
        // QUIT is the immediate shutdown that also ends the back ends and frees shared memory.
        return OwnedProcess.server("PostgreSQL", command, "QUIT", "ready to accept connections");
    }
}
