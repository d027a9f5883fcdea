/** What Baton's own modules build on: other engines and framework integration. It may change in any release. */
@NullMarked
package dev.baton.spi;

import org.jspecify.annotations.NullMarked;
