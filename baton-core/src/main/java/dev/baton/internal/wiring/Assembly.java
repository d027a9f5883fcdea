package dev.baton.internal.wiring;

import dev.baton.Baton;
import dev.baton.internal.Settings;
import dev.baton.internal.engine.NativeEngine;
import dev.baton.internal.flight.Flights;
import dev.baton.internal.inspect.DefaultInspector;
import dev.baton.internal.lease.LeaseRuntime;
import dev.baton.internal.lease.Threads;
import dev.baton.internal.redis.RedisLink;
import dev.baton.spi.Attempt;
import dev.baton.spi.EngineContext;
import dev.baton.spi.LockEngine;
import dev.baton.spi.LockRequest;
import dev.baton.spi.ScopeHooks;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Wires the layers together. */
public final class Assembly {

    /** The native engine, lent to single flight. Closing it is left to whoever asked for it. */
    private record Native(NativeEngine engine, RedisLink link) implements LockEngine {

        @Override
        public Attempt attempt(LockRequest request, Consumer<String> onLoss) {
            return engine.attempt(request, onLoss);
        }

        @Override
        public void close() {}
    }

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
            AtomicReference<@Nullable Native> opened = new AtomicReference<>();
            Supplier<LockEngine> nativeEngine = () -> {
                RedisLink link = RedisLink.open(settings, threads.timer());
                NativeEngine engine = new NativeEngine(link, settings.lease(), process, threads.timer());
                opened.set(new Native(engine, link));
                return engine;
            };
            LockEngine engine = engineFactory.apply(new EngineContext(
                    settings.lease(), settings.commandTimeout(), process, threads.timer(), nativeEngine));
            LeaseRuntime runtime = new LeaseRuntime(engine, settings, threads, scopeHooks);
            Native beneath = opened.get();
            if (beneath == null) {
                return new DefaultBaton(runtime, null, null);
            }
            // Loads bypass an engine that wraps the native one: its tokens need not be those in Redis.
            LeaseRuntime loads = engine.equals(beneath.engine)
                    ? runtime
                    : new LeaseRuntime(beneath, settings, new Threads(executor), scopeHooks);
            return new DefaultBaton(
                    runtime,
                    new Flights(beneath.link, loads, settings, threads, process),
                    new DefaultInspector(beneath.link, beneath.engine, settings.commandTimeout()));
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
