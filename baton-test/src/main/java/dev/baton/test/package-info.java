/** Throwaway servers, network faults, races and child JVMs for tests. Needs Linux or macOS. */
@NullMarked
package dev.baton.test;

import org.jspecify.annotations.NullMarked;
