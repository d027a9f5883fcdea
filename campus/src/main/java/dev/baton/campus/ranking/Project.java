package dev.baton.campus.ranking;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.LocalDate;

/**
 * The counts carry their week, and read as zero in any later one. So the weekly reset needs no job: it cannot be
 * missed, run twice, or wipe out help that was recorded just after it.
 */
@Entity
class Project {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private long id;

    private int term;
    private int teamNumber;
    private String title;
    private LocalDate weekOf;
    private long given;
    private long received;

    @SuppressWarnings("NullAway.Init") // JPA sets the fields.
    protected Project() {}

    Project(Team team, String title, LocalDate week) {
        this.term = team.term();
        this.teamNumber = team.number();
        this.title = title;
        this.weekOf = week;
    }

    Project(long id, int term, int teamNumber, String title, LocalDate weekOf, long given, long received) {
        this(new Team(term, teamNumber), title, weekOf);
        this.id = id;
        this.given = given;
        this.received = received;
    }

    void help(Project other, LocalDate week) {
        enter(week);
        other.enter(week);
        given++;
        other.received++;
    }

    ProjectView view(LocalDate week) {
        boolean reset = weekOf.isBefore(week);
        return new ProjectView(id, new Team(term, teamNumber), title, reset ? 0 : given, reset ? 0 : received);
    }

    private void enter(LocalDate week) {
        if (weekOf.isBefore(week)) {
            weekOf = week;
            given = 0;
            received = 0;
        }
    }

    record ProjectView(long id, Team team, String title, long given, long received) {}
}
