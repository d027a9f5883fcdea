/** The advice behind {@code @DistributedLock}. */
@NullMarked
package dev.baton.spring.internal.lock;

import org.jspecify.annotations.NullMarked;
