package dev.baton.redisson;

import dev.baton.spi.Attempt;
import dev.baton.spi.LockEngine;
import dev.baton.spi.LockRequest;
import java.util.function.Consumer;

/** Takes both locks, always Redisson's first, so that bridges cannot deadlock with each other. */
record BridgeEngine(RedissonEngine redisson, LockEngine nativeEngine) implements LockEngine {

    @Override
    public Attempt attempt(LockRequest request, Consumer<String> onLoss) {
        BridgeAttempt attempt = new BridgeAttempt(this, request);
        attempt.start(onLoss);
        return attempt;
    }

    @Override
    public void onRenewalFailure(Consumer<String> listener) {
        redisson.onRenewalFailure(listener);
        nativeEngine.onRenewalFailure(listener);
    }

    @Override
    public void close() {
        try (nativeEngine) {
            redisson.close();
        }
    }
}
