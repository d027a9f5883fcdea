package dev.baton.campus.mentoring;

import dev.baton.campus.common.Refusal;
import dev.baton.campus.common.Sweep;
import dev.baton.spring.DistributedLock;
import dev.baton.spring.DistributedLock.WhenBusy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.stereotype.Component;

/**
 * The scheduled jobs. A job's own lock spares the other instances the same run: they skip it while it is busy, and
 * for a while after a short one, in case their clocks are behind. Correctness comes from each record's lock.
 */
@Component
class MentoringJobs {

    private static final Duration AUTO_DONE_AFTER = Duration.ofDays(3);

    private final Mentorings mentorings;
    private final MentoringService service;
    private final Clock clock;

    MentoringJobs(Mentorings mentorings, MentoringService service, Clock clock) {
        this.mentorings = mentorings;
        this.service = service;
        this.clock = clock;
    }

    @Scheduled(cron = "${campus.jobs.auto-cancel}", zone = "${campus.zone}")
    @DistributedLock(name = "job:auto-cancel", whenBusy = WhenBusy.SKIP, minHold = "${campus.jobs.min-hold}")
    public void scheduledAutoCancel() {
        autoCancel();
    }

    @Scheduled(cron = "${campus.jobs.auto-done}", zone = "${campus.zone}")
    @DistributedLock(name = "job:auto-done", whenBusy = WhenBusy.SKIP, minHold = "${campus.jobs.min-hold}")
    public void scheduledAutoDone() {
        autoDone();
    }

    @Scheduled(cron = "${campus.jobs.finish-message}", zone = "${campus.zone}")
    @DistributedLock(name = "job:finish-message", whenBusy = WhenBusy.SKIP, minHold = "${campus.jobs.min-hold}")
    public void scheduledFinishMessage() {
        finishMessage();
    }

    @PreAuthorize("hasRole('ADMIN')")
    public Sweep runNow(String job) {
        return switch (job) {
            case "auto-cancel" -> autoCancel();
            case "auto-done" -> autoDone();
            case "finish-message" -> finishMessage();
            default -> throw Refusal.notFound("Job '" + job + "'");
        };
    }

    private Sweep autoCancel() {
        Instant today = LocalDate.now(clock).atStartOfDay(clock.getZone()).toInstant();
        return Sweep.over(
                "auto-cancel",
                from -> mentorings.findFirst200ByStatusAndCreatedAtBeforeOrderByCreatedAt(Status.WAITING, today, from),
                due -> service.autoCancel(due.id()));
    }

    private Sweep autoDone() {
        Instant limit = clock.instant().minus(AUTO_DONE_AFTER);
        return Sweep.over(
                "auto-done",
                from -> mentorings.findFirst200ByStatusAndStartsAtBeforeOrderByStartsAt(Status.EXPECTED, limit, from),
                due -> service.autoDone(due.id()));
    }

    private Sweep finishMessage() {
        Instant now = clock.instant();
        return Sweep.over(
                "finish-message",
                from -> mentorings.findFirst200ByFinishMessageDueLessThanEqualOrderByFinishMessageDue(now, from),
                due -> service.sendFinishMessage(due.id()));
    }
}
