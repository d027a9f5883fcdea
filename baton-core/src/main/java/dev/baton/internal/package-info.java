/** What every layer shares. Nothing here or below is API. */
@NullMarked
package dev.baton.internal;

import org.jspecify.annotations.NullMarked;
