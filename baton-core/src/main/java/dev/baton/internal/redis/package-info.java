/** The way to Redis: lanes, batches, subscriptions and topologies. */
@NullMarked
package dev.baton.internal.redis;

import org.jspecify.annotations.NullMarked;
