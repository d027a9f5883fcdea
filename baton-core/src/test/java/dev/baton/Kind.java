package dev.baton;

import java.util.List;

/** The kinds of lock, each with a rival that it must keep out. */
enum Kind {
    EXCLUSIVE,
    FAIR,
    READ,
    ALL,
    PERMIT;

    NamedLock of(Baton baton) {
        String name = LockFixture.NAME;
        return switch (this) {
            case EXCLUSIVE -> baton.lock(name);
            case FAIR -> baton.fairLock(name);
            case READ -> baton.readLock(name);
            case ALL -> baton.lockAll(List.of(name, "other"));
            case PERMIT -> baton.semaphore(name, 1);
        };
    }

    NamedLock rival(Baton baton) {
        return this == PERMIT ? of(baton) : EXCLUSIVE.of(baton);
    }
}
