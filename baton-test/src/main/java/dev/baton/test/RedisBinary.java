package dev.baton.test;

import java.nio.file.Path;
import redis.embedded.core.ExecutableProvider;

/** Chooses the server program. */
final class RedisBinary {

    private RedisBinary() {}

    static Path choose() {
        String choice = System.getProperty("baton.test.redis", System.getenv("BATON_TEST_REDIS"));
        if (choice == null || choice.isBlank()) {
            return Programs.find("redis-server")
                    .or(() -> Programs.find("valkey-server"))
                    .orElseGet(() -> Bundled.PATH);
        }
        if (choice.strip().equalsIgnoreCase("bundled")) {
            return Bundled.PATH;
        }
        return Programs.find(choice.strip(), Path.of(""))
                .orElseThrow(() -> new IllegalStateException("baton.test.redis or BATON_TEST_REDIS is '" + choice
                        + "', which is neither an executable file nor 'bundled'"));
    }

    /** Unpacked on first use. */
    private static final class Bundled {
        static final Path PATH = Unchecked.get(ExecutableProvider.newJarResourceProvider(
                        new TempFolder("bundled").path().toFile())::get)
                .toPath();
    }
}
