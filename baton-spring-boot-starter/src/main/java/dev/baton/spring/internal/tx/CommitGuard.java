package dev.baton.spring.internal.tx;

import dev.baton.Lease;
import dev.baton.LockException;
import dev.baton.LockLostException;
import dev.baton.spi.LockListener;
import dev.baton.spi.LockScope;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The two checks of a transaction on a thread with open {@link LockScope}s: the fence, and the verification. */
final class CommitGuard {

    private final @Nullable SqlFence fence;
    volatile @Nullable LockListener listener;

    CommitGuard(@Nullable SqlFence fence) {
        this.fence = fence;
    }

    /** Makes sure of a database's fence table, which cannot be created inside a transaction. */
    void prepare(@Nullable DataSource dataSource) {
        if (fence != null && dataSource != null) {
            fence.prepare(dataSource);
        }
    }

    /** Takes the fence rows that the transaction lacks, and tells whether there were any. */
    boolean fence(OpenTransaction open, boolean firstStatement) {
        if (fence == null || open.dataSource == null || open.execution.isReadOnly()) {
            return false;
        }
        SortedMap<String, Long> tokens = new TreeMap<>();
        LockScope.active().forEach(scope -> tokens.putAll(scope.exclusiveTokens()));
        tokens.keySet().removeIf(open::holdsFenceRow);
        if (tokens.isEmpty()) {
            return false;
        }
        try {
            fence.pass(open.dataSource, tokens, firstStatement);
        } catch (LockLostException refusal) {
            throw veto(refusal.lockName(), refusal);
        }
        open.fenced.addAll(tokens.keySet());
        // A row that was pruned refuses nobody. A lease that is good after the row is locked needs no refusing.
        verifyLeases();
        return true;
    }

    /** Vetoes the commit unless Redis confirms every lease of this thread. */
    void verifyLeases() {
        Set<List<Object>> verified = new HashSet<>();
        for (LockScope scope : LockScope.active()) {
            // A scope that re-enters repeats an outer one's name and tokens, and needs no round trip of its own.
            if (verified.add(List.of(scope.lease().name(), scope.exclusiveTokens()))) {
                verify(scope.lease());
            }
        }
    }

    void verify(Lease lease) {
        try {
            lease.verify();
        } catch (LockException reason) {
            throw veto(reason instanceof LockLostException lost ? lost.lockName() : lease.name(), reason);
        }
    }

    private LockException veto(String lockName, LockException reason) {
        LockListener current = listener;
        if (current != null) {
            current.commitVetoed(lockName, reason);
        }
        return reason;
    }
}
