/** Reads and revokes the native engine's locks for an operator. */
@NullMarked
package dev.baton.internal.inspect;

import org.jspecify.annotations.NullMarked;
