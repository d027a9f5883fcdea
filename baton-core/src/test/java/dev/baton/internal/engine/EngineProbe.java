package dev.baton.internal.engine;

import dev.baton.spi.LockEngine;

/** Lets tests in other packages see whether the native engine still keeps anything. */
public final class EngineProbe {

    private EngineProbe() {}

    public static boolean isIdle(LockEngine engine) {
        return ((NativeEngine) engine).isIdle();
    }
}
