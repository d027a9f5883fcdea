/** Turns what locks do into meters, spans and the console's figures. */
@NullMarked
package dev.baton.spring.internal.monitor;

import org.jspecify.annotations.NullMarked;
