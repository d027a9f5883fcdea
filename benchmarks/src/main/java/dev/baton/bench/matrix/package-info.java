/** What the lock and single-flight matrices share: shapes of load, a slow link and Spring applications. */
@NullMarked
package dev.baton.bench.matrix;

import org.jspecify.annotations.NullMarked;
