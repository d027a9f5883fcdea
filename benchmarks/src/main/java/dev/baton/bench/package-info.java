/**
 * The benchmark harness. A {@link dev.baton.bench.Suite} is one table: workloads, the contenders on each, and targets.
 * To add one, write it in a package of its own and list it in {@link dev.baton.bench.Bench}.
 */
@NullMarked
package dev.baton.bench;

import org.jspecify.annotations.NullMarked;
