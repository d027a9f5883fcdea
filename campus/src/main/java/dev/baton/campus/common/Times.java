package dev.baton.campus.common;

import java.text.Normalizer;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.springframework.context.annotation.Bean;
import org.springframework.core.convert.converter.Converter;
import org.springframework.stereotype.Component;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.module.SimpleModule;

/** Reads ISO 8601 times from JSON and forms, and writes times for people, in the configured zone. */
@Component
public class Times implements Converter<String, Instant> {

    private static final DateTimeFormatter INPUT = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendPattern("['T'][ ]")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[ ][XXX][X]['['VV']']")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);
    private static final DateTimeFormatter OUTPUT = DateTimeFormatter.ofPattern("EEE uuuu-MM-dd HH:mm", Locale.ENGLISH);

    private final ZoneId zone;

    Times(Clock clock) {
        zone = clock.getZone();
    }

    @Override
    public Instant convert(String typed) {
        TemporalAccessor time;
        try {
            time = INPUT.parseBest(
                    Normalizer.normalize(typed, Normalizer.Form.NFKC).strip(),
                    ZonedDateTime::from,
                    LocalDateTime::from);
        } catch (DateTimeParseException e) {
            throw Refusal.invalid(
                    "'" + typed + "' is not an ISO 8601 time such as 2030-03-01T14:00 or 2030-03-01T14:00+09:00");
        }
        if (time instanceof LocalDateTime local) {
            if (zone.getRules().getValidOffsets(local).size() != 1) {
                throw Refusal.invalid("'" + typed + "' falls in a clock change in " + zone + ": add an offset");
            }
            time = local.atZone(zone);
        }
        return Instant.from(time).truncatedTo(ChronoUnit.MILLIS);
    }

    public String format(Instant time) {
        return OUTPUT.format(time.atZone(zone));
    }

    @Bean
    JacksonModule timesModule() {
        return new SimpleModule().addDeserializer(Instant.class, new ValueDeserializer<>() {
            @Override
            public Instant deserialize(JsonParser json, DeserializationContext context) {
                return convert(json.getString());
            }
        });
    }
}
