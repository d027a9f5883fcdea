/** What every method annotation needs: proxies, start-up checks, attributes and keys. */
@NullMarked
package dev.baton.spring.internal.method;

import org.jspecify.annotations.NullMarked;
