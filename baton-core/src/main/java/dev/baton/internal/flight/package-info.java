/** Single flight: values that are computed once across all processes, on top of the lock engine. */
@NullMarked
package dev.baton.internal.flight;

import org.jspecify.annotations.NullMarked;
