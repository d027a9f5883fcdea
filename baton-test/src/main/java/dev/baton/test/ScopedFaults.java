package dev.baton.test;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Sets faults on the given kinds of connection. */
class ScopedFaults implements Faults {

    private final Network network;
    private final List<Conditions> kinds;

    ScopedFaults(Network network, Conditions... kinds) {
        this.network = network;
        this.kinds = List.of(kinds);
    }

    @Override
    public void cut() {
        change(kind -> kind.cut = true);
        disconnect();
    }

    @Override
    public void disconnect() {
        network.linksUnder(kinds).forEach(Link::close);
    }

    @Override
    public void blackhole() {
        change(kind -> {
            kind.requestsHeld = true;
            kind.repliesHeld = true;
        });
    }

    @Override
    public void delay(Duration delay) {
        if (delay.isNegative()) {
            throw new IllegalArgumentException("delay must not be negative but is " + delay);
        }
        change(kind -> kind.delayNanos = delay.toNanos());
    }

    @Override
    public void holdReplies() {
        change(kind -> kind.repliesHeld = true);
    }

    @Override
    public void dropNextReply() {
        dropNextReply("");
    }

    @Override
    public void dropNextReply(String requestText) {
        // Links see one char per byte.
        Conditions.Drop drop = new Conditions.Drop(new String(requestText.getBytes(UTF_8), ISO_8859_1));
        change(kind -> kind.drop = drop);
    }

    @Override
    public void heal() {
        change(Conditions::clear);
    }

    @Override
    public int connections() {
        return network.linksUnder(kinds).size();
    }

    private void change(Consumer<Conditions> change) {
        synchronized (network) {
            kinds.forEach(change);
            network.notifyAll();
        }
    }
}
