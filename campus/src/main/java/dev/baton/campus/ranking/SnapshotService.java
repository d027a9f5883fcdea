package dev.baton.campus.ranking;

import dev.baton.campus.common.Refusal;
import dev.baton.campus.ranking.Project.ProjectView;
import dev.baton.campus.ranking.Snapshot.SnapshotView;
import dev.baton.spring.SingleFlight;
import dev.baton.spring.SingleFlightEvict;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class SnapshotService {

    private static final Comparator<ProjectView> ORDER =
            Comparator.comparingLong(ProjectView::given).reversed().thenComparingLong(ProjectView::id);

    private final Snapshots snapshots;
    private final Chunks chunks;
    private final Projects projects;
    private final Freshness freshness;
    private final Weeks weeks;
    private final Clock clock;

    SnapshotService(
            Snapshots snapshots, Chunks chunks, Projects projects, Freshness freshness, Weeks weeks, Clock clock) {
        this.snapshots = snapshots;
        this.chunks = chunks;
        this.projects = projects;
        this.freshness = freshness;
        this.weeks = weeks;
        this.clock = clock;
    }

    /**
     * Looks in Redis, then in the database, then builds. Of all callers on all instances one runs this body, and the
     * others get its result once it has committed. A reused snapshot is cached only for the freshness it has left.
     */
    @SingleFlight(
            name = "current-snapshot",
            ttl = "${campus.ranking.fresh-for}",
            resultTtl = "@freshness.left(#result)")
    @Transactional
    public SnapshotView current() {
        // Projects are never deleted, so their number tells of a new one. Creation times would miss a late commit.
        return latest().filter(
                        it -> freshness.left(it).compareTo(Duration.ZERO) > 0 && it.projects() == projects.count())
                .orElseGet(this::build);
    }

    Optional<SnapshotView> latest() {
        return snapshots.findFirstByOrderByIdDesc().map(Snapshot::view);
    }

    @SingleFlight(name = "snapshot", key = "#id", ttl = "10m")
    public SnapshotView get(long id) {
        return snapshots.findById(id).map(Snapshot::view).orElseThrow(() -> Refusal.notFound("Snapshot " + id));
    }

    @SingleFlightEvict(name = "snapshot", key = "#id")
    @Transactional
    public void delete(long id) {
        snapshots.deleteById(id);
    }

    private SnapshotView build() {
        Instant now = clock.instant();
        LocalDate week = weeks.of(now);
        List<Standing> standings = new ArrayList<>();
        for (ProjectView it : projects.copyAll().stream()
                .map(it -> it.view(week))
                .sorted(ORDER)
                .toList()) {
            standings.add(
                    new Standing(standings.size() + 1, it.id(), it.team(), it.title(), it.given(), it.received()));
        }
        SnapshotView snapshot =
                snapshots.save(new Snapshot(now, standings.size())).view();
        chunks.save(snapshot.id(), standings);
        return snapshot;
    }
}
