/** Puts the layers together into a {@link dev.baton.Baton}. */
@NullMarked
package dev.baton.internal.wiring;

import org.jspecify.annotations.NullMarked;
