package dev.baton.spring.internal.config;

import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;

/**
 * Settings of the Redisson engine and the bridge.
 *
 * @param names Rules that turn Baton's lock names into the old code's Redisson names. The first that matches applies,
 *     and a name that matches none stays as it is.
 */
record RedissonSettings(@DefaultValue List<NameRule> names) {

    private static final String ANY = "*";

    String oldName(String name) {
        for (NameRule rule : names) {
            if (rule.from().equals(name) && !name.endsWith(ANY)) {
                return rule.to();
            }
            String start = rule.from().substring(0, rule.from().length() - 1);
            if (rule.from().endsWith(ANY) && name.startsWith(start)) {
                return rule.to().replace(ANY, name.substring(start.length()));
            }
        }
        return name;
    }

    /**
     * One renaming.
     *
     * @param from Baton's name, or its start followed by a star.
     * @param to Redisson's name, with a star in the place of what the star in from stood for.
     */
    record NameRule(String from, String to) {

        NameRule {
            int stars = from != null && from.endsWith(ANY) ? 1 : 0;
            if (!StringUtils.hasText(from)
                    || !StringUtils.hasText(to)
                    || StringUtils.countOccurrencesOf(from, ANY) != stars
                    || StringUtils.countOccurrencesOf(to, ANY) != stars) {
                throw new IllegalArgumentException("Each of baton.redisson.names needs a from and a to, either with no"
                        + " * or with one at the end of from and one in to, but one is '" + from + "' to '" + to + "'");
            }
        }
    }
}
