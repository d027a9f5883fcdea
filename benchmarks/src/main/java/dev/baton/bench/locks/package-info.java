/** Workloads and contenders for the lock kinds. */
@NullMarked
package dev.baton.bench.locks;

import org.jspecify.annotations.NullMarked;
