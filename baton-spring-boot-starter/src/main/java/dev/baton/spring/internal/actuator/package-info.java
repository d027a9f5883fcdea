/** The Actuator endpoint, its console page, and the health indicator. */
@NullMarked
package dev.baton.spring.internal.actuator;

import org.jspecify.annotations.NullMarked;
