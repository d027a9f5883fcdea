package dev.baton.redisson;

import dev.baton.BatonBuilder;
import dev.baton.spi.EngineContext;
import dev.baton.spi.LockEngine;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.redisson.api.RedissonClient;

/**
 * Engines for {@link BatonBuilder#engine} that exclude code which uses Redisson's locks directly.
 *
 * <pre>{@code
 * Baton baton = Baton.builder().engine(RedissonEngines.redisson(client)).build();
 * }</pre>
 *
 * <p>The client stays the caller's: close Baton first, then shut the client down. A lock outlives a dead holder by the
 * client's {@code lockWatchdogTimeout}, which must be at least 500 ms.
 */
public final class RedissonEngines {

    private RedissonEngines() {}

    /** Takes Redisson's lock of the same name, and makes no connection of its own. */
    public static Function<EngineContext, LockEngine> redisson(RedissonClient client) {
        return redisson(client, UnaryOperator.identity());
    }

    /**
     * Like {@link #redisson(RedissonClient)}, under other names.
     *
     * @param names turns Baton's name into the one that the old code gives to Redisson, never two into the same
     */
    public static Function<EngineContext, LockEngine> redisson(RedissonClient client, UnaryOperator<String> names) {
        return context -> new RedissonEngine(client, names, context);
    }

    /**
     * Takes Redisson's lock and then the native one, and so excludes processes on either. The builder needs an address
     * for the native side.
     */
    public static Function<EngineContext, LockEngine> bridge(RedissonClient client) {
        return bridge(client, UnaryOperator.identity());
    }

    /**
     * Like {@link #bridge(RedissonClient)}, under other names on Redisson's side.
     *
     * @param names as for {@link #redisson(RedissonClient, UnaryOperator)}
     */
    public static Function<EngineContext, LockEngine> bridge(RedissonClient client, UnaryOperator<String> names) {
        return context -> new BridgeEngine(
                new RedissonEngine(client, names, context),
                context.nativeEngine().get());
    }
}
