package dev.baton.test;

import java.time.Duration;

/** Network faults on some or all of a {@link FaultProxy}'s connections, present and future. Faults add up. */
public interface Faults {

    /** Closes the connections, and closes new ones as they arrive, until healed. Bytes held back are lost. */
    void cut();

    /** Closes the connections once. Clients may reconnect at once. */
    void disconnect();

    /**
     * Accepts connections but forwards nothing either way, not even a close. As after a real partition, healing
     * delivers what was sent meanwhile; {@link #disconnect} first to lose it.
     */
    void blackhole();

    /** Delays bytes by this much in each direction, so a round trip grows by twice as much. */
    void delay(Duration delay);

    /** Holds back what the server sends until healed. Requests still reach it. */
    void holdReplies();

    /** Forwards the next request, swallows the reply and closes that connection. It happens once. */
    void dropNextReply();

    /** Like {@link #dropNextReply()}, for the next request that contains this text, such as a key. */
    void dropNextReply(String requestText);

    /** Ends every fault and delivers what was held back. */
    void heal();

    /** Counts the open connections. */
    int connections();
}
