/** Baton in a Spring Boot application. Start at {@link dev.baton.spring.DistributedLock}. */
@NullMarked
package dev.baton.spring;

import org.jspecify.annotations.NullMarked;
