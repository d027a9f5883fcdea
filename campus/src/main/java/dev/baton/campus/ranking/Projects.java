package dev.baton.campus.ranking;

import dev.baton.campus.common.Refusal;
import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface Projects extends Repository<Project, Long> {

    Project save(Project project);

    long count();

    Optional<Project> findByTermAndTeamNumber(int term, int number);

    /** Copies, which the persistence context need not track. */
    @Query("select new Project(p.id, p.term, p.teamNumber, p.title, p.weekOf, p.given, p.received) from Project p")
    List<Project> copyAll();

    default Project of(Team team) {
        return findByTermAndTeamNumber(team.term(), team.number())
                .orElseThrow(() -> Refusal.notFound("The project of " + team.label()));
    }
}
