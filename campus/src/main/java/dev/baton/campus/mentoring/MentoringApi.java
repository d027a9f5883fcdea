package dev.baton.campus.mentoring;

import dev.baton.campus.common.Listing;
import dev.baton.campus.common.Paging;
import dev.baton.campus.common.Sweep;
import dev.baton.campus.common.Text;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.security.Principal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.Authentication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api")
@Tag(name = "Mentoring")
class MentoringApi {

    record Acceptance(@NotNull Instant time) {}

    record Reason(@Text @Size(max = 500) String reason) {}

    private final MentoringService service;
    private final MentoringQueries queries;
    private final MentoringJobs jobs;

    MentoringApi(MentoringService service, MentoringQueries queries, MentoringJobs jobs) {
        this.service = service;
        this.queries = queries;
        this.jobs = jobs;
    }

    @Operation(summary = "Apply, as a junior, with an unused payment")
    @PostMapping("/mentorings")
    @ResponseStatus(HttpStatus.CREATED)
    ResponseEntity<MentoringView> apply(Principal junior, @RequestBody @Valid Application application) {
        return service.apply(junior.getName(), application).response();
    }

    @Operation(summary = "List your mentorings; with several roles, choose one with 'as'")
    @GetMapping("/mentorings")
    Listing<MentoringView> list(
            Authentication user,
            @RequestParam(required = false) @Nullable String as,
            @ParameterObject @Valid Paging paging) {
        return queries.list(user, as == null ? null : MentoringQueries.Side.parse(as), paging);
    }

    @Operation(summary = "Read one of your mentorings")
    @GetMapping("/mentorings/{id}")
    MentoringView get(@PathVariable long id, Authentication user) {
        return queries.get(id, user);
    }

    @Operation(summary = "Accept one of the proposed times, as its senior")
    @PostMapping("/mentorings/{id}/accept")
    MentoringView accept(@PathVariable long id, Principal senior, @RequestBody @Valid Acceptance body) {
        return service.accept(id, senior.getName(), body.time());
    }

    @Operation(summary = "Refuse, as its senior")
    @PostMapping("/mentorings/{id}/refuse")
    MentoringView refuse(@PathVariable long id, Principal senior, @RequestBody @Valid Reason body) {
        return service.refuse(id, senior.getName(), body.reason());
    }

    @Operation(summary = "Cancel, as its junior")
    @PostMapping("/mentorings/{id}/cancel")
    MentoringView cancel(@PathVariable long id, Principal junior) {
        return service.cancel(id, junior.getName());
    }

    @Operation(summary = "Confirm that the session took place, as its junior")
    @PostMapping("/mentorings/{id}/done")
    MentoringView done(@PathVariable long id, Principal junior) {
        return service.done(id, junior.getName());
    }

    @Operation(summary = "Refund, and reverse any credit, as an admin")
    @PostMapping("/mentorings/{id}/refund")
    MentoringView refund(@PathVariable long id) {
        return service.adminRefund(id);
    }

    @Operation(summary = "Run auto-cancel, auto-done or finish-message now, as an admin")
    @PostMapping("/jobs/{job}")
    Sweep run(@PathVariable String job) {
        return jobs.runNow(job);
    }
}
