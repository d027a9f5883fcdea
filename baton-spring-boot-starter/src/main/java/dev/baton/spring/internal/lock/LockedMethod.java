package dev.baton.spring.internal.lock;

import dev.baton.Baton;
import dev.baton.NamedLock;
import dev.baton.spi.ScopedLock;
import dev.baton.spring.DistributedLock;
import dev.baton.spring.DistributedLock.Kind;
import dev.baton.spring.DistributedLock.WhenBusy;
import dev.baton.spring.internal.method.AnnotatedMethod;
import dev.baton.spring.internal.method.KeyExpression;
import dev.baton.spring.internal.method.ReturnStyle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** The checked attributes of one {@link DistributedLock}, and the lock that they name for a call. */
final class LockedMethod {

    final String label;
    final Kind kind;
    final Duration maxWait;
    final Duration minHold;
    final boolean skipsWhenBusy;
    final boolean joins;

    private final String name;
    private final KeyExpression key;
    private final int permits;
    private final Supplier<Baton> baton;

    LockedMethod(AnnotatedMethod<DistributedLock> method, ReturnStyle style, Duration defaultWait) {
        DistributedLock lock = method.annotation();
        label = method.label();
        kind = lock.kind();
        skipsWhenBusy = lock.whenBusy() == WhenBusy.SKIP;
        joins = lock.joinTransaction();
        maxWait = method.duration("maxWait", lock.maxWait()).orElse(skipsWhenBusy ? Duration.ZERO : defaultWait);
        minHold = method.duration("minHold", lock.minHold()).orElse(Duration.ZERO);
        name = method.name(lock.name());
        key = new KeyExpression(method, lock.key());
        permits = parsePermits(method.text(lock.permits()).strip());
        baton = SingletonSupplier.of(() -> method.bean(Baton.class));

        if (name.isBlank()) {
            throw new IllegalArgumentException("its name is blank");
        }
        if (joins && style.isNonBlocking()) {
            throw new IllegalArgumentException("its body runs on another thread, so it cannot join a transaction");
        }
        Class<?> type = method.method().getReturnType();
        if (skipsWhenBusy && style == ReturnStyle.VALUE && type != void.class && type != Optional.class) {
            throw new IllegalArgumentException(
                    "a skipped call has no " + type.getSimpleName() + " to return; return void or an Optional");
        }
    }

    /** Returns the full names that a call with these arguments locks. */
    List<String> names(@Nullable Object[] arguments) {
        if (key.isEmpty()) {
            return List.of(name);
        }
        List<String> names = new ArrayList<>(1);
        for (String each : key.keys(arguments)) {
            names.add(name + ":" + each);
        }
        return names;
    }

    ScopedLock lock(List<String> names) {
        if (names.size() > 1 && kind != Kind.EXCLUSIVE) {
            throw new IllegalArgumentException("The key of " + label + " has " + names.size()
                    + " elements, but only an EXCLUSIVE lock covers several, not a " + kind + " one");
        }
        String first = names.get(0);
        NamedLock lock = switch (kind) {
            case EXCLUSIVE ->
                names.size() == 1 ? baton.get().lock(first) : baton.get().lockAll(names);
            case FAIR -> baton.get().fairLock(first);
            case READ -> baton.get().readLock(first);
            case SEMAPHORE -> baton.get().semaphore(first, permits);
        };
        return ((ScopedLock) lock).labelled(label);
    }

    private int parsePermits(String text) {
        if (kind != Kind.SEMAPHORE) {
            if (!text.isEmpty()) {
                throw new IllegalArgumentException("permits needs kind = SEMAPHORE");
            }
            return 0;
        }
        if (!text.matches("0*[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException("permits must be a positive whole number but is '" + text + "'");
        }
        return Integer.parseInt(text);
    }
}
