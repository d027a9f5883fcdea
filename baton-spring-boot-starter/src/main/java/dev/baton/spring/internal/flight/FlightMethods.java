package dev.baton.spring.internal.flight;

import dev.baton.Baton;
import dev.baton.spring.internal.method.AnnotatedMethod;
import dev.baton.spring.internal.method.StartUpChecks;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.util.function.SingletonSupplier;

/** What the application's single-flight methods know of each other, and their checks that need the {@link Baton}. */
public final class FlightMethods implements SmartInitializingSingleton {

    private final Map<String, Boolean> keyless = new ConcurrentHashMap<>();
    private final StartUpChecks checks = new StartUpChecks();

    @Override
    public void afterSingletonsInstantiated() {
        checks.runAll();
    }

    /** Builds something from the Baton on first use, and at the latest when start-up ends, which a refusal fails. */
    <T> Supplier<T> fromBaton(AnnotatedMethod<?> method, Function<Baton, T> factory) {
        Supplier<T> supplier = SingletonSupplier.of(() -> {
            Baton baton = method.bean(Baton.class);
            try {
                return factory.apply(baton);
            } catch (IllegalArgumentException | IllegalStateException e) {
                throw method.cannotWork(e.getMessage(), e);
            }
        });
        checks.add(() -> {
            var unused = supplier.get();
        });
        return supplier;
    }

    void declare(String name, boolean hasKey) {
        keyless.merge(name, !hasKey, Boolean::logicalAnd);
    }

    /** Tells whether the name is known to have just one value, so that evicting all of it needs no scan. */
    boolean hasOneValue(String name) {
        return keyless.getOrDefault(name, false);
    }
}
