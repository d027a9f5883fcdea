package dev.baton.campus.mentoring;

import dev.baton.campus.common.Text;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.time.Instant;
import java.util.List;

/** What a junior sends to apply. */
record Application(
        @NotNull Long paymentId,
        @NotBlank String senior,
        @Text @Size(max = 100) String topic,
        @Text @Size(max = 2000) String question,

        @NotNull @Size(min = 3, max = 3, message = "must hold exactly 3 times")
        List<@NotNull Instant> times) {}
