package dev.baton.spring.internal.monitor;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Takes the key off a lock's name, and keeps the number of different results bounded.
 *
 * <p>A declared name, such as an annotation's, stands as it is. Of any other, the words before the first colon, slash
 * or word with a digit are taken for its name. Such guesses have a limit of their own, so they crowd out no declared
 * name.
 */
public final class NameTags {

    static final String OTHER = "other";

    private static final int MOST_GUESSES = 100;
    private static final int LONGEST_GUESS = 64;

    /** By the text before their first colon, longest first. */
    private final Map<String, List<String>> declared = new ConcurrentHashMap<>();

    private final Set<String> guessed = ConcurrentHashMap.newKeySet();

    public void declare(String name) {
        declared.merge(
                head(name),
                List.of(name),
                (known, added) -> Stream.concat(known.stream(), added.stream())
                        .distinct()
                        .sorted(Comparator.comparingInt(String::length).reversed())
                        .toList());
    }

    String of(String lockName) {
        String head = head(lockName);
        for (String name : declared.getOrDefault(head, List.of())) {
            if (lockName.startsWith(name)
                    && (lockName.length() == name.length() || lockName.charAt(name.length()) == ':')) {
                return name;
            }
        }
        if (guessed.contains(head)) {
            return head;
        }
        String guess = withoutKey(head);
        return guessed.contains(guess) || admit(guess) ? guess : OTHER;
    }

    private boolean admit(String guess) {
        if (guess.isEmpty() || guess.length() > LONGEST_GUESS || guessed.size() >= MOST_GUESSES) {
            return false;
        }
        synchronized (guessed) {
            if (guessed.size() < MOST_GUESSES) {
                guessed.add(guess);
            }
            return guessed.contains(guess);
        }
    }

    private static String head(String name) {
        int colon = name.indexOf(':');
        return colon < 0 ? name : name.substring(0, colon);
    }

    /** Is empty for text that does not look like a name at all, such as an email address. */
    private static String withoutKey(String head) {
        int wordsEnd = 0;
        for (int i = 0; i < head.length(); i++) {
            char each = head.charAt(i);
            if (each == '/') {
                return head.substring(0, i);
            } else if (Character.isDigit(each)) {
                return head.indexOf('@') < 0 ? head.substring(0, wordsEnd) : "";
            } else if ("-_. ".indexOf(each) >= 0) {
                wordsEnd = i;
            } else if (!Character.isLetter(each)) {
                return "";
            }
        }
        return head;
    }
}
