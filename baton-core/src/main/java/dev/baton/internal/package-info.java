/** Assembles Baton. Nothing in or below this package is API. */
@NullMarked
package dev.baton.internal;

import org.jspecify.annotations.NullMarked;
