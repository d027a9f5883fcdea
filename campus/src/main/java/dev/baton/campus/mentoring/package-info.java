/** Paid sessions between a junior and a senior. Of two actions on one record, exactly one wins. */
@NullMarked
package dev.baton.campus.mentoring;

import org.jspecify.annotations.NullMarked;
