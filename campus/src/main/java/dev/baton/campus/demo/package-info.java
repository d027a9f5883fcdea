/** Demo users and their signing key. Nothing here exists outside the {@code demo} profile. */
@NullMarked
package dev.baton.campus.demo;

import org.jspecify.annotations.NullMarked;
