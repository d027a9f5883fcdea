package dev.baton.spring;

import dev.baton.BatonBuilder;

/** A bean that adjusts the auto-configured {@link dev.baton.Baton}. Several run in their {@code @Order}. */
@FunctionalInterface
public interface BatonCustomizer {

    /** Runs after the application's settings have been applied, so it may override any of them. */
    void customize(BatonBuilder builder);
}
