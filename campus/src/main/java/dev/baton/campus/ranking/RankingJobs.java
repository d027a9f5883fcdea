package dev.baton.campus.ranking;

import dev.baton.campus.common.Sweep;
import dev.baton.spring.DistributedLock;
import dev.baton.spring.DistributedLock.WhenBusy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.stereotype.Component;

@Component
class RankingJobs {

    private final SnapshotService service;
    private final Snapshots snapshots;
    private final Duration keepFor;
    private final Clock clock;

    RankingJobs(
            SnapshotService service,
            Snapshots snapshots,
            @Value("${campus.ranking.keep-for}") Duration keepFor,
            Clock clock) {
        this.service = service;
        this.snapshots = snapshots;
        this.keepFor = keepFor;
        this.clock = clock;
    }

    /** Needs no lock: single flight already makes one build of all the instances' calls. */
    @Scheduled(cron = "${campus.jobs.refresh-ranking}", zone = "${campus.zone}")
    public void refresh() {
        service.current();
    }

    @Scheduled(cron = "${campus.jobs.prune-ranking}", zone = "${campus.zone}")
    @DistributedLock(name = "job:prune-ranking", whenBusy = WhenBusy.SKIP, minHold = "${campus.jobs.min-hold}")
    public void scheduledPrune() {
        prune();
    }

    @PreAuthorize("hasRole('ADMIN')")
    public Sweep pruneNow() {
        return prune();
    }

    /** The latest snapshot stays, however old. */
    private Sweep prune() {
        Instant limit = clock.instant().minus(keepFor);
        long latest = service.latest().map(Snapshot.SnapshotView::id).orElse(0L);
        return Sweep.over(
                "prune-ranking",
                from -> snapshots.findFirst200ByCreatedAtBeforeAndIdLessThanOrderById(limit, latest, from),
                old -> {
                    service.delete(old.view().id());
                    return true;
                });
    }
}
