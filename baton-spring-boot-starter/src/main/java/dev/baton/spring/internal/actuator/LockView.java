package dev.baton.spring.internal.actuator;

import dev.baton.LockState;
import dev.baton.LockState.Mode;
import dev.baton.LockState.Origin;
import java.util.List;

/** A {@link LockState} as JSON, with times in milliseconds whatever the application's format for durations. */
public record LockView(
        String name, int permits, int holderCount, List<Holder> holders, int waiterCount, List<Waiter> waiters) {

    public record Holder(Origin origin, Mode mode, long token, long ageMillis, long timeLeftMillis, boolean revoked) {}

    public record Waiter(Origin origin, Mode mode, long waitedMillis) {}

    static LockView of(LockState lock) {
        return new LockView(
                lock.name(),
                lock.permits(),
                lock.holderCount(),
                lock.holders().stream()
                        .map(each -> new Holder(
                                each.origin(),
                                each.mode(),
                                each.token(),
                                each.age().toMillis(),
                                each.timeLeft().toMillis(),
                                each.revoked()))
                        .toList(),
                lock.waiterCount(),
                lock.waiters().stream()
                        .map(each -> new Waiter(
                                each.origin(), each.mode(), each.waited().toMillis()))
                        .toList());
    }
}
