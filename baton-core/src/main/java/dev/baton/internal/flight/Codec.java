package dev.baton.internal.flight;

import static java.lang.System.Logger.Level.DEBUG;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DatabindContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.PolymorphicTypeValidator;
import tools.jackson.databind.module.SimpleModule;

/** The stored form of one declared type: its {@link Shape}, a space, and JSON of the value's fields. */
final class Codec<V extends @Nullable Object> {

    private static final System.Logger LOG = System.getLogger("dev.baton.SharedValues");
    private static final int MAX_MEBIBYTES = 8;

    /** Fields, not accessors: a computed getter is no state, and a setter may do more than set. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultVisibility(visible -> visible.withVisibility(PropertyAccessor.FIELD, Visibility.ANY)
                    .withVisibility(PropertyAccessor.GETTER, Visibility.NONE)
                    .withVisibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
                    .withVisibility(PropertyAccessor.SETTER, Visibility.NONE))
            .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS, MapperFeature.PROPAGATE_TRANSIENT_MARKER)
            .disable(MapperFeature.INFER_PROPERTY_MUTATORS)
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(EnumFeature.READ_ENUMS_USING_TO_STRING, EnumFeature.WRITE_ENUMS_USING_TO_STRING)
            .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
            .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE, DateTimeFeature.NORMALIZE_DESERIALIZED_ZONE_ID)
            .addModule(new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class))
            .polymorphicTypeValidator(new NoClassNames())
            .build();

    /** What each stored value of this type starts with. */
    final String shape;

    private final String typeName;
    private final byte[] header;
    private final ObjectReader reader;
    private final ObjectWriter writer;

    Codec(Type type) {
        typeName = type.getTypeName();
        JavaType declared = JSON.constructType(type);
        try {
            shape = Shape.of(declared, JSON.getTypeFactory()) + " ";
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("A " + typeName + " cannot be shared: " + e.getMessage(), e);
        }
        header = shape.getBytes(US_ASCII);
        reader = JSON.readerFor(declared);
        writer = JSON.writerFor(declared);
    }

    /** Returns null for no value, and for one that does not fit the type. May block, so use the waiter's executor. */
    @Nullable
    Found<V> decode(byte @Nullable [] stored) {
        int length = header.length;
        if (stored == null || stored.length < length || !Arrays.equals(stored, 0, length, header, 0, length)) {
            return null;
        }
        try {
            return new Found<>(LargeValues.inTurn(stored, () -> read(stored)), stored);
        } catch (JacksonException e) {
            LOG.log(DEBUG, () -> "A stored value is no " + typeName + " and counts as absent");
            return null;
        }
    }

    /** Returns the stored form, having checked that readers will get the same value from it. */
    byte[] encode(Slot slot, V value) {
        Bounded out = new Bounded();
        out.writeBytes(header);
        try {
            writer.writeValue(out, value);
            byte[] stored = out.toByteArray();
            String difference = RoundTrip.difference(value, read(stored));
            if (difference != null) {
                throw unfit(slot, "value" + difference, null);
            }
            return stored;
        } catch (JacksonException | TooLarge e) {
            if (out.overflowed) {
                throw new IllegalStateException("The value for '" + slot.id() + "' has over " + MAX_MEBIBYTES
                        + " MiB of JSON, which is too large to share. Split it over several keys.");
            }
            throw unfit(slot, e instanceof JacksonException json ? json.getOriginalMessage() : e.toString(), e);
        }
    }

    private V read(byte[] stored) {
        return reader.readValue(stored, header.length, stored.length - header.length);
    }

    private IllegalStateException unfit(Slot slot, String reason, @Nullable Throwable cause) {
        return new IllegalStateException(
                "The value for '" + slot.id() + "' does not survive as JSON of " + typeName + ": " + reason
                        + ". Declare the exact type, such as a record, and mark fields to leave out as transient.",
                cause);
    }

    /** Stops an oversized value at the limit, however large it is. */
    private static final class Bounded extends ByteArrayOutputStream {
        boolean overflowed;

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            if (length > (MAX_MEBIBYTES << 20) - count) {
                overflowed = true;
                throw new TooLarge();
            }
            super.write(bytes, offset, length);
        }
    }

    private static final class TooLarge extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** Refuses {@code @JsonTypeInfo} by class name. Subtypes by logical name need no validator. */
    private static final class NoClassNames extends PolymorphicTypeValidator.Base {
        private static final long serialVersionUID = 1L;

        @Override
        public Validity validateBaseType(DatabindContext context, JavaType baseType) {
            return Validity.DENIED;
        }
    }
}
