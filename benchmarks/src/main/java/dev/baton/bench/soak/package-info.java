/**
 * The soak: worker JVMs take locks and update SQL rows while a seeded {@code Schedule} breaks them, their links and
 * Redis. A {@code Run} records a {@code History}, and the {@code Checker} judges it. See {@code docs/soak.md}.
 */
@NullMarked
package dev.baton.bench.soak;

import org.jspecify.annotations.NullMarked;
