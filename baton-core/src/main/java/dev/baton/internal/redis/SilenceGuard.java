package dev.baton.internal.redis;

import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPromise;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Closes a connection that leaves a write unanswered, since TCP takes minutes to notice a dead peer. It counts checks
 * rather than time, so a pause of this process is not taken for the peer's silence.
 */
final class SilenceGuard extends ChannelDuplexHandler {

    private static final int CHECKS = 8;

    private final long periodNanos;
    private boolean awaitingReply;
    private int silentChecks;

    SilenceGuard(Duration limit) {
        this.periodNanos = limit.toNanos() / CHECKS;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        Future<?> checks = context.executor()
                .scheduleWithFixedDelay(() -> check(context), periodNanos, periodNanos, TimeUnit.NANOSECONDS);
        var unused = context.channel().closeFuture().addListener(closed -> checks.cancel(false));
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        awaitingReply = true;
        var unused = context.write(message, promise);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        awaitingReply = false;
        silentChecks = 0;
        context.fireChannelRead(message);
    }

    private void check(ChannelHandlerContext context) {
        if (awaitingReply && ++silentChecks >= CHECKS) {
            // Resets the connection, or the kernel would still deliver its commands when the network heals.
            context.channel().config().setOption(ChannelOption.SO_LINGER, 0);
            var unused = context.channel().close();
        }
    }
}
