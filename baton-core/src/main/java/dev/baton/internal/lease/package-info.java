/** The public lock API over any engine: waiting, scopes, leases and shutdown. */
@NullMarked
package dev.baton.internal.lease;

import org.jspecify.annotations.NullMarked;
