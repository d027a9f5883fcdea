package dev.baton.build;

import java.util.List;
import java.util.regex.Pattern;

/** The fenced blocks of the README. */
record Readme(String text) {

    private static final String REDIS = "redis://127.0.0.1:6379";

    /** Returns the first block in this language that contains the text. */
    String block(String language, String containing) {
        return Pattern.compile("^```" + language + "\\R(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE)
                .matcher(text)
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains(containing))
                .findFirst()
                .orElseThrow(() -> new AssertionError("README.md has no " + language + " block with " + containing));
    }

    /** Returns the first block in this language that has Redis's address, with this one in its place. */
    String blockWithRedisAt(String language, String uri) {
        return block(language, REDIS).replace(REDIS, uri);
    }

    /** Returns the words after {@code mvn} in the command that installs. */
    List<String> installArguments() {
        String line = block("sh", "mvn install").replaceFirst("(?s).*?mvn (install[^#\\n]*).*", "$1");
        return List.of(line.strip().split(" +"));
    }
}
