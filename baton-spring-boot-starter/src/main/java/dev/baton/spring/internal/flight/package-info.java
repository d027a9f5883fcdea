/** The advice for {@code @SingleFlight} and {@code @SingleFlightEvict}, and their transaction rules. */
@NullMarked
package dev.baton.spring.internal.flight;

import org.jspecify.annotations.NullMarked;
