/** The native lock protocol; the scripts are its other half. */
@NullMarked
package dev.baton.internal.engine;

import org.jspecify.annotations.NullMarked;
