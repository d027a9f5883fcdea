package dev.baton.spring.internal.flight;

import dev.baton.SharedValues;
import dev.baton.SharedValuesBuilder;
import dev.baton.ValueType;
import dev.baton.spring.SingleFlight;
import dev.baton.spring.internal.method.AnnotatedMethod;
import dev.baton.spring.internal.method.KeyExpression;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.expression.Expression;
import org.springframework.expression.ExpressionException;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;

/** The checked attributes of one {@link SingleFlight}, and the values that they describe. */
final class FlightMethod {

    final String name;
    private final String label;
    private final KeyExpression key;
    private final Supplier<SharedValues<@Nullable Object>> values;

    FlightMethod(AnnotatedMethod<SingleFlight> method, FlightMethods all) {
        SingleFlight flight = method.annotation();
        name = method.name(flight.name());
        label = method.label();
        key = new KeyExpression(method, flight.key());
        Type type = ResultType.of(method.method(), method.beanClass());
        if (type.equals(void.class) || type.equals(Void.class)) {
            throw new IllegalArgumentException("it has no result to share; use @DistributedLock");
        }
        if (key.isEmpty() && method.method().getParameterCount() > 0) {
            throw new IllegalArgumentException("it has parameters but no key, so all arguments would get one result;"
                    + " if that is meant, write key = \"'all'\"");
        }
        Duration ttl = method.duration("ttl", flight.ttl())
                .orElseThrow(() -> new IllegalArgumentException("its ttl is blank"));
        Optional<Duration> maxWait = method.duration("maxWait", flight.maxWait());
        Duration staleFor = method.duration("staleFor", flight.staleFor()).orElse(Duration.ZERO);
        int localCopies = parseCount(method.text(flight.localCopies()).strip());
        Optional<Function<@Nullable Object, Duration>> resultTtl = parseResultTtl(method);

        all.declare(name, !key.isEmpty());
        values = all.fromBaton(method, baton -> {
            SharedValuesBuilder<@Nullable Object> builder = baton.singleFlight(name, ValueType.of(type));
            maxWait.ifPresent(builder::maxWait);
            resultTtl.ifPresent(builder::resultTtl);
            return builder.ttl(ttl).staleFor(staleFor).localCopies(localCopies).build();
        });
    }

    SharedValues<@Nullable Object> values() {
        return values.get();
    }

    String key(@Nullable Object[] arguments) {
        if (key.isEmpty()) {
            return "";
        }
        List<String> keys = key.keys(arguments);
        if (keys.size() > 1) {
            throw new IllegalArgumentException("The key of " + label + " has " + keys.size()
                    + " elements, but a result has one key; join them into one text");
        }
        return keys.get(0);
    }

    private static int parseCount(String text) {
        if (!text.matches("[0-9]{0,9}")) {
            throw new IllegalArgumentException("localCopies must be a whole number but is '" + text + "'");
        }
        return text.isEmpty() ? 0 : Integer.parseInt(text);
    }

    private static Optional<Function<@Nullable Object, Duration>> parseResultTtl(AnnotatedMethod<SingleFlight> method) {
        String source = method.text(method.annotation().resultTtl());
        if (source.isBlank()) {
            return Optional.empty();
        }
        Expression expression;
        try {
            expression = new SpelExpressionParser().parseRaw(source);
        } catch (ExpressionException e) {
            throw new IllegalArgumentException("its resultTtl is not valid SpEL: " + e.getMessage(), e);
        }
        return Optional.of(result -> {
            StandardEvaluationContext context = new StandardEvaluationContext();
            context.setBeanResolver(new BeanFactoryResolver(method.beans()));
            context.setVariable("result", result);
            String problem = "The resultTtl " + source + " of " + method.label() + " gives no Duration";
            try {
                if (expression.getValue(context) instanceof Duration duration) {
                    return duration;
                }
            } catch (ExpressionException e) {
                throw new IllegalStateException(problem + ": " + e.getMessage(), e);
            }
            throw new IllegalStateException(problem);
        });
    }
}
