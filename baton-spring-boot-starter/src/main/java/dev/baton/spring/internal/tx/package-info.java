/** The rules between locks and transactions: refusal, joining, the commit guard and the SQL fence. */
@NullMarked
package dev.baton.spring.internal.tx;

import org.jspecify.annotations.NullMarked;
