package dev.baton.test;

import java.nio.file.Path;

final class MariaDbProgram extends DatabaseProgram {

    private final Path server = Programs.require("mariadbd", Path.of("/usr/sbin"));
    private final Path installer = Programs.require("mariadb-install-db");

    @Override
    String scheme() {
        return "mariadb";
    }

    @Override
    String firstDatabase() {
        return "mysql";
    }

    @Override
    void install(TempFolder folder, String password) {
        folder.write("init.sql", "GRANT ALL ON *.* TO '" + USER + "'@'%' IDENTIFIED BY '" + password + "';\n");
        folder.write("my.cnf", """
                [mysqld]
                datadir=%1$s/data
                socket=%1$s/socket
                pid-file=%1$s/pid
                bind-address=%2$s
                skip-name-resolve
                character-set-server=utf8mb4
                max-connections=500
                loose-innodb-snapshot-isolation=OFF
                innodb-flush-log-at-trx-commit=0
                innodb-doublewrite=OFF
                innodb-log-file-size=16M
                loose-debug-no-sync
                """.formatted(folder.path(), Ports.HOST));
        runInstaller(folder.path(), installer, defaults(folder.path()), "--skip-test-db", "--skip-name-resolve");
    }

    @Override
    OwnedProcess start(Path folder, int port) {
        ProcessBuilder command = command(
                folder, server, defaults(folder), "--port=" + port, "--init-file=" + folder.resolve("init.sql"));
        return OwnedProcess.server("MariaDB", command, "KILL", "ready for connections");
    }

    private static String defaults(Path folder) {
        return "--defaults-file=" + folder.resolve("my.cnf");
    }
}
