/** The rules that all features share: security, input, errors, paging and batches. */
@NullMarked
package dev.baton.campus.common;

import org.jspecify.annotations.NullMarked;
