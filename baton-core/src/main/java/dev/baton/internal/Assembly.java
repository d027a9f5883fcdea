package dev.baton.internal;

import dev.baton.Baton;
import dev.baton.internal.engine.NativeEngine;
import dev.baton.internal.lease.LeaseRuntime;
import dev.baton.internal.lease.Threads;
import dev.baton.internal.redis.RedisLink;
import dev.baton.spi.EngineContext;
import dev.baton.spi.LockEngine;
import dev.baton.spi.ScopeHooks;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Wires the layers together. */
public final class Assembly {

    private Assembly() {}

    public static Baton assemble(
            Settings settings,
            @Nullable Executor executor,
            Supplier<ScopeHooks> scopeHooks,
            Function<EngineContext, LockEngine> engineFactory) {
        Threads threads = new Threads(executor);
        try {
            String process = settings.application() + "@" + hostName() + ":"
                    + ProcessHandle.current().pid();
            Supplier<LockEngine> nativeEngine = () -> new NativeEngine(
                    RedisLink.open(settings, threads.timer()), settings.lease(), process, threads.timer());
            LockEngine engine = engineFactory.apply(new EngineContext(
                    settings.lease(), settings.commandTimeout(), process, threads.timer(), nativeEngine));
            return new DefaultBaton(new LeaseRuntime(engine, settings, threads, scopeHooks));
        } catch (RuntimeException e) {
            threads.close();
            throw e;
        }
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "unknown-host";
        }
    }
}
