/** Baton over Redisson's locks, and the bridge from them to the native engine. */
@NullMarked
package dev.baton.redisson;

import org.jspecify.annotations.NullMarked;
