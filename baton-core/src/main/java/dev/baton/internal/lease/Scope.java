package dev.baton.internal.lease;

import dev.baton.Lease;
import dev.baton.NamedLock;
import dev.baton.spi.LockMode;
import dev.baton.spi.LockScope;
import dev.baton.spi.ScopeHooks;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One entry into a lock on one thread. Scopes that re-enter share claims, and the last of them to close releases each,
 * so no hold count is kept.
 */
final class Scope implements LockScope {

    final DefaultLock lock;
    final DefaultLease lease;
    final ScopeHooks hooks;
    /** False where the scope only shows a lease that someone else will close. */
    private final boolean releases;

    /** Set from a {@link JavaLockView}'s lock until its unlock. */
    boolean awaitsUnlock;

    /** Is null if the scope only re-enters, or nobody listens. */
    @Nullable
    Watched watched;

    Scope(DefaultLock lock, DefaultLease lease, ScopeHooks hooks, boolean releases) {
        this.lock = lock;
        this.lease = lease;
        this.hooks = hooks;
        this.releases = releases;
    }

    @Override
    public Lease lease() {
        return lease;
    }

    @Override
    public SortedMap<String, Long> exclusiveTokens() {
        SortedMap<String, Long> tokens = new TreeMap<>();
        for (Claim claim : lease.claims) {
            if (claim.mode().isExclusive()) {
                tokens.put(claim.name(), claim.token());
            }
        }
        return tokens;
    }

    @Override
    public void close() {
        if (!ThreadScopes.remove(this) || !releases) {
            return;
        }
        List<Scope> others = ThreadScopes.open();
        if (others.isEmpty()) {
            lease.close();
            return;
        }
        List<Claim> unused = new ArrayList<>();
        List<Claim> onlyRead = new ArrayList<>();
        for (Claim claim : lease.claims) {
            List<LockMode> uses = others.stream()
                    .filter(other -> other.lease.claims.contains(claim))
                    .map(other -> other.lock.mode)
                    .toList();
            if (uses.isEmpty()) {
                unused.add(claim);
            } else if (claim.mode().isExclusive() && uses.stream().noneMatch(LockMode::isExclusive)) {
                onlyRead.add(claim);
            }
        }
        try {
            if (!onlyRead.isEmpty()) {
                new DefaultLease(lease.runtime, onlyRead).releaseWriteSide();
            }
        } finally {
            new DefaultLease(lease.runtime, unused).close();
        }
    }

    <T extends @Nullable Object, E extends Throwable> T run(NamedLock.Body<T, E> body) throws E {
        return watched == null ? body.run() : watched.around(body);
    }

    /** Leaves after a failure, which a second failure must not hide. */
    void exitAfter(Throwable failure) {
        try {
            hooks.release(this);
        } catch (RuntimeException e) {
            if (e != failure) {
                failure.addSuppressed(e);
            }
        }
    }
}
