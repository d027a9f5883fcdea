package dev.baton.internal.engine;

/**
 * Who was last seen in the way.
 *
 * @param since when the holder entered, on {@link System#nanoTime}
 * @param waiters how many others wait in Redis
 */
record Rivals(String holder, long since, int waiters) {}
