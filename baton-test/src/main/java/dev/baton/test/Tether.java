package dev.baton.test;

import java.lang.ProcessBuilder.Redirect;

/**
 * A clean-up command that runs when this JVM ends. A shell waits for its input pipe to close, so unlike a shutdown hook
 * it also works after SIGKILL, and it leaves servers up while the application's own hooks run.
 */
final class Tether {

    private final Process shell;

    /** The script finds the argument in {@code $1}. */
    Tether(String script, String argument) {
        shell = Unchecked.get(
                new ProcessBuilder("sh", "-c", "trap '' INT TERM HUP; read -r _; " + script, "baton-tether", argument)
                        .redirectOutput(Redirect.DISCARD)
                        .redirectError(Redirect.DISCARD)::start);
    }

    void cancel() {
        // Process.destroyForcibly would also close the pipe.
        shell.toHandle().destroyForcibly();
    }
}
