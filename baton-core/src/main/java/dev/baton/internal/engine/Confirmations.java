package dev.baton.internal.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The callers that wait for a ticket's renewal. Only a renewal that was sent after a caller came confirms it. */
final class Confirmations {

    private final List<CompletableFuture<Void>> waiting = new ArrayList<>();
    private int covered;

    void add(CompletableFuture<Void> confirmed) {
        waiting.add(confirmed);
    }

    /** An operation leaves now, and so speaks for all who are here. */
    void coverAll() {
        covered = waiting.size();
    }

    List<CompletableFuture<Void>> takeCovered() {
        if (covered == 0) {
            return List.of();
        }
        List<CompletableFuture<Void>> taken = List.copyOf(waiting.subList(0, covered));
        waiting.subList(0, covered).clear();
        covered = 0;
        return taken;
    }

    List<CompletableFuture<Void>> takeAll() {
        coverAll();
        return takeCovered();
    }
}
