/** The Spring Boot starter beside the ways in which applications lock today. */
@NullMarked
package dev.baton.bench.spring;

import org.jspecify.annotations.NullMarked;
