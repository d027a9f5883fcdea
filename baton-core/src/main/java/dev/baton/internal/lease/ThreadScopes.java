package dev.baton.internal.lease;

import dev.baton.Lease;
import dev.baton.spi.LockScope;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The scopes open on each thread, outermost first. */
public final class ThreadScopes {

    private static final ThreadLocal<List<Scope>> OPEN = ThreadLocal.withInitial(ArrayList::new);

    private ThreadScopes() {}

    public static Lease currentLease() {
        List<Scope> open = open();
        if (open.isEmpty()) {
            throw new IllegalStateException("No lock is held in scope on this thread. Lease.current() works inside"
                    + " NamedLock.call, asJavaLock and annotated methods; a bean that calls its own annotated method"
                    + " bypasses the annotation and takes no lock.");
        }
        return open.get(open.size() - 1).lease;
    }

    public static List<LockScope> active() {
        return List.copyOf(open());
    }

    static List<Scope> open() {
        return OPEN.get();
    }

    static Scope add(Scope scope) {
        open().add(scope);
        return scope;
    }

    static boolean remove(Scope scope) {
        return open().remove(scope);
    }

    /** Finds the claim that a scoped call on this name would re-enter. */
    static @Nullable Claim claimOn(LeaseRuntime runtime, String name) {
        for (Scope scope : open()) {
            Claim claim = scope.lease.runtime == runtime ? scope.lease.claimOn(name) : null;
            if (claim != null) {
                return claim;
            }
        }
        return null;
    }
}
