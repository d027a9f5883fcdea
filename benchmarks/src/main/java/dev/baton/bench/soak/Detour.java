package dev.baton.bench.soak;

import io.netty.bootstrap.ChannelInitializerExtension;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Sends a worker's connections through its own fault proxies. Sentinels and cluster nodes announce the real ports, so
 * this cannot be done with the address in a library's settings. Netty loads it only in a JVM with {@link #jvmOptions}.
 */
public final class Detour extends ChannelInitializerExtension {

    private static final String PROPERTY = "soak.detour.";

    static List<String> jvmOptions(Map<Integer, Integer> proxyPorts) {
        List<String> options = new ArrayList<>(List.of("-D" + EXTENSIONS_SYSTEM_PROPERTY + "=serviceload"));
        proxyPorts.forEach((server, proxy) -> options.add("-D" + PROPERTY + server + "=" + proxy));
        return options;
    }

    @Override
    public void postInitializeClientChannel(Channel channel) {
        channel.pipeline().addFirst(new ChannelOutboundHandlerAdapter() {
            @Override
            public void connect(
                    ChannelHandlerContext context, SocketAddress remote, SocketAddress local, ChannelPromise promise) {
                InetSocketAddress server = (InetSocketAddress) remote;
                Integer proxy = Integer.getInteger(PROPERTY + server.getPort());
                if (proxy == null) {
                    promise.setFailure(new IllegalStateException(server + " is no server of this soak"));
                } else {
                    var unused = context.connect(new InetSocketAddress(server.getAddress(), proxy), local, promise);
                }
            }
        });
    }
}
