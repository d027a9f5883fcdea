/** Teams earn points by helping each other. Their ranking is frozen in snapshots, each computed once. */
@NullMarked
package dev.baton.campus.ranking;

import org.jspecify.annotations.NullMarked;
