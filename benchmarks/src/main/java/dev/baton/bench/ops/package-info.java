/** What meters and inspection cost. */
@NullMarked
package dev.baton.bench.ops;

import org.jspecify.annotations.NullMarked;
