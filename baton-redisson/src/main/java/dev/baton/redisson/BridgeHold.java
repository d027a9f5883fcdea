package dev.baton.redisson;

import dev.baton.spi.Hold;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Redisson's hold and the native one. Losing either loses the whole. */
record BridgeHold(Hold outer, Hold inner, long token) implements Hold {

    @Override
    public @Nullable String waitedFor() {
        return inner.waitedFor() != null ? inner.waitedFor() : outer.waitedFor();
    }

    @Override
    public boolean isHeld() {
        return outer.isHeld() && inner.isHeld();
    }

    @Override
    public CompletableFuture<Void> verify() {
        return both(inner.verify(), outer.verify());
    }

    @Override
    public CompletableFuture<Void> downgrade() {
        return both(inner.downgrade(), outer.downgrade());
    }

    /** Neither release waits for the other, whose Redis may be silent. */
    @Override
    public CompletableFuture<Void> release(Duration delay) {
        Duration kept = isHeld() ? delay : Duration.ZERO;
        return both(inner.release(kept), outer.release(kept));
    }

    /** Fails as soon as either does. */
    private static CompletableFuture<Void> both(CompletableFuture<Void> one, CompletableFuture<Void> other) {
        CompletableFuture<Void> both = new CompletableFuture<>();
        for (CompletableFuture<Void> each : List.of(one, other)) {
            var unused = each.whenComplete((done, failure) -> {
                if (failure != null) {
                    both.completeExceptionally(failure);
                }
            });
        }
        var unused = one.runAfterBoth(other, () -> both.complete(null));
        return both;
    }
}
