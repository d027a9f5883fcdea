package dev.baton.campus.common;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Users live in the identity provider. Here a user is the subject of their token, which is in lower case. */
public final class UserNames {

    private static final Pattern VALID = Pattern.compile("[\\p{Ll}\\p{Lo}\\p{M}\\p{Nd}._@|+-]{1,100}");

    private UserNames() {}

    /** Reads a name as someone typed it. */
    public static String parse(String typed) {
        String name = tidy(typed);
        if (!VALID.matcher(name).matches()) {
            throw Refusal.invalid("'" + typed + "' is not a user name: use up to 100 letters, digits and . _ @ | + -");
        }
        return name;
    }

    static boolean isCanonical(@Nullable String name) {
        return name != null && VALID.matcher(name).matches() && name.equals(tidy(name));
    }

    private static String tidy(String typed) {
        return Normalizer.normalize(typed, Normalizer.Form.NFKC).strip().toLowerCase(Locale.ROOT);
    }
}
