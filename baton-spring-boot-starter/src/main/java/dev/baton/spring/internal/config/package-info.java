/** Settings and auto-configuration. */
@NullMarked
package dev.baton.spring.internal.config;

import org.jspecify.annotations.NullMarked;
