package dev.baton.campus.ranking;

import dev.baton.campus.common.Refusal;
import dev.baton.campus.ranking.Project.ProjectView;
import dev.baton.spring.DistributedLock;
import dev.baton.spring.SingleFlightEvict;
import java.time.LocalDate;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class ProjectService {

    private final Projects projects;
    private final Weeks weeks;

    ProjectService(Projects projects, Weeks weeks) {
        this.projects = projects;
        this.weeks = weeks;
    }

    @PreAuthorize("hasRole('MEMBER')")
    @DistributedLock(name = "team", key = "#team")
    @SingleFlightEvict(name = "current-snapshot")
    @Transactional
    public ProjectView create(Team team, String title) {
        if (projects.findByTermAndTeamNumber(team.term(), team.number()).isPresent()) {
            throw Refusal.conflict("There is already a project of " + team.label());
        }
        LocalDate week = weeks.current();
        return projects.save(new Project(team, title, week)).view(week);
    }

    /** The key is a list, so both teams are locked, in an order that cannot deadlock with help the other way. */
    @PreAuthorize("hasRole('MEMBER')")
    @DistributedLock(name = "team", key = "{#giver, #receiver}")
    @Transactional
    public ProjectView recordHelp(Team giver, Team receiver) {
        if (giver.equals(receiver)) {
            throw Refusal.invalid("Help must go to another team than your own");
        }
        LocalDate week = weeks.current();
        Project project = projects.of(giver);
        project.help(projects.of(receiver), week);
        return project.view(week);
    }

    ProjectView get(Team team) {
        return projects.of(team).view(weeks.current());
    }
}
