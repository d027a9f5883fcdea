/** Distributed locks on Redis. Start at {@link dev.baton.Baton}. */
@NullMarked
package dev.baton;

import org.jspecify.annotations.NullMarked;
