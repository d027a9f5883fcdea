package dev.baton.internal.flight;

import org.jspecify.annotations.Nullable;

/** A value, which may be null, with its stored form. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Found<V extends @Nullable Object>(V value, byte[] stored) {}
