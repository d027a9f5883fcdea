package dev.baton.campus.mentoring;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

record MentoringView(
        long id,
        Status status,
        long paymentId,
        String junior,
        String senior,
        String topic,
        String question,
        List<Instant> times,
        @Nullable Instant startsAt,
        @Nullable String reason,
        Instant createdAt) {}
