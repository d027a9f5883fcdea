package dev.baton.campus.ranking;

import dev.baton.campus.common.Listing;
import dev.baton.campus.common.Paging;
import dev.baton.campus.common.Refusal;
import dev.baton.campus.common.Sweep;
import dev.baton.campus.common.Text;
import dev.baton.campus.ranking.Project.ProjectView;
import dev.baton.campus.ranking.Snapshot.SnapshotView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Size;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api")
@Tag(name = "Ranking")
class RankingApi {

    record NewProject(@Text @Size(max = 100) String title) {}

    private final ProjectService projects;
    private final SnapshotService snapshots;
    private final Leaderboard leaderboard;
    private final RankingJobs jobs;

    RankingApi(ProjectService projects, SnapshotService snapshots, Leaderboard leaderboard, RankingJobs jobs) {
        this.projects = projects;
        this.snapshots = snapshots;
        this.leaderboard = leaderboard;
        this.jobs = jobs;
    }

    @Operation(summary = "Create your team's project, as a member")
    @PostMapping("/projects")
    @ResponseStatus(HttpStatus.CREATED)
    ProjectView create(@AuthenticationPrincipal Jwt member, @RequestBody @Valid NewProject project) {
        return projects.create(Team.of(member), project.title());
    }

    @Operation(summary = "Read a team's project, with this week's counts")
    @GetMapping("/teams/{term}/{number}/project")
    ProjectView project(@PathVariable int term, @PathVariable int number) {
        return projects.get(new Team(term, number));
    }

    @Operation(summary = "Record your team's help to another, as a member")
    @PostMapping("/help")
    ProjectView help(@AuthenticationPrincipal Jwt member, @RequestBody @Valid Team receiver) {
        return projects.recordHelp(Team.of(member), receiver);
    }

    @Operation(summary = "Get the current snapshot, which is created if none is fresh")
    @PostMapping("/snapshots")
    SnapshotView current() {
        return snapshots.current();
    }

    @Operation(summary = "Read the latest snapshot, fresh or not")
    @GetMapping("/snapshots/latest")
    SnapshotView latest() {
        return snapshots.latest().orElseThrow(() -> Refusal.notFound("A snapshot"));
    }

    @Operation(summary = "Page through a snapshot")
    @GetMapping("/snapshots/{id}/standings")
    Listing<Standing> standings(@PathVariable long id, @ParameterObject @Valid Paging paging) {
        return leaderboard.page(id, paging);
    }

    @Operation(summary = "Delete old snapshots now, as an admin")
    @PostMapping("/jobs/prune-ranking")
    Sweep prune() {
        return jobs.pruneNow();
    }
}
