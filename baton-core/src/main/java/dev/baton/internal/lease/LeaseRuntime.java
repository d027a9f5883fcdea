package dev.baton.internal.lease;

import dev.baton.internal.LockNames;
import dev.baton.internal.Settings;
import dev.baton.spi.LockEngine;
import dev.baton.spi.LockListener;
import dev.baton.spi.ScopeHooks;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What all locks of one Baton share. */
public final class LeaseRuntime implements AutoCloseable {

    final LockEngine engine;
    final Threads threads;
    final Supplier<ScopeHooks> scopeHooks;
    final OpenClaims openClaims;
    final long commandTimeoutNanos;
    private final long shutdownTimeoutNanos;
    private final AtomicBoolean closed = new AtomicBoolean();
    volatile @Nullable LockListener listener;

    public LeaseRuntime(LockEngine engine, Settings settings, Threads threads, Supplier<ScopeHooks> scopeHooks) {
        this.engine = engine;
        this.threads = threads;
        this.scopeHooks = scopeHooks;
        this.openClaims = new OpenClaims(settings.holdWarning(), settings.maxHold(), threads);
        this.commandTimeoutNanos = settings.commandTimeout().toNanos();
        this.shutdownTimeoutNanos = settings.shutdownTimeout().toNanos();
    }

    public void listen(LockListener listener) {
        this.listener = listener;
        engine.onRenewalFailure(name -> {
            if (!name.startsWith(LockNames.LOAD_PREFIX)) {
                Watched.guarded(() -> listener.renewalFailed(name));
            }
        });
    }

    boolean isClosed() {
        return closed.get();
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            openClaims.drain(shutdownTimeoutNanos);
            engine.close();
            threads.close();
        }
    }
}
