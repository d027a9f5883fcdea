/** Spring's cache abstraction on top of single flight. */
@NullMarked
package dev.baton.spring.internal.cache;

import org.jspecify.annotations.NullMarked;
