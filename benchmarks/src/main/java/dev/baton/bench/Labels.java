package dev.baton.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.TypeConversionException;

/** Spells constants as the command line and the tables do: {@code pause-at-commit}. */
public final class Labels {

    private Labels() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static <E> E parse(Class<E> type, String text) {
        List<E> constants = Arrays.asList(type.getEnumConstants());
        return constants.stream()
                .filter(constant ->
                        of((Enum<?>) constant).equalsIgnoreCase(text.strip().replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException("'" + text + "' is none of "
                        + String.join(
                                ", ",
                                constants.stream()
                                        .map(constant -> of((Enum<?>) constant))
                                        .toList())));
    }
}
