/** Campus, Baton's reference application. Each package below this one is a module. */
@NullMarked
package dev.baton.campus;

import org.jspecify.annotations.NullMarked;
