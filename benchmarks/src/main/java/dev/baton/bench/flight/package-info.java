/** Single flight beside the usual ways to compute a value once. */
@NullMarked
package dev.baton.bench.flight;

import org.jspecify.annotations.NullMarked;
