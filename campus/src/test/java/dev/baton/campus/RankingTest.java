package dev.baton.campus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.campus.support.Api.Reply;
import dev.baton.campus.support.Parallel;
import dev.baton.test.Race;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class RankingTest extends CampusTest {

    @BeforeEach
    void startAfresh() {
        clock.advanceTo(DayOfWeek.TUESDAY, "12:00");
        sql.sql("delete from snapshot").update();
        sql.sql("delete from project").update();
        redis.flush();
        IntStream.rangeClosed(1, 3).forEach(team -> api.createProject(team).expect(201));
    }

    @Test
    void concurrentHelpInBothDirectionsIsNeverLost() {
        Parallel.map(60, 6, i -> api.help(1 + i % 2, i % 3 == 0 ? 3 : 2 - i % 2).expect(200));

        assertThat(Stream.of(1, 2, 3).map(this::counts)).containsExactly("30/20", "30/20", "0/20");
    }

    @Test
    void aTeamHasOneProjectAndHelpsOnlyOtherTeams() {
        assertThat(Parallel.values(Race.run(4, i -> api.createProject(4).status())))
                .containsExactlyInAnyOrder(201, 409, 409, 409);
        assertProblem(api.help(1, 1), 400, "another team");
        assertProblem(api.help(1, 99), 404, "team 99 of term 1");
        assertProblem(api.post(junior, "/api/help", Map.of("term", 1, "number", 1)), 403, "roles");
        assertThat(counts(1)).isEqualTo("0/0");
    }

    @Test
    void countsResetOnMondayAtNineAndEndTheSnapshotsFreshness() {
        api.help(1, 2).expect(200);
        clock.advanceTo(DayOfWeek.MONDAY, "08:59:00");
        assertThat(counts(1)).isEqualTo("1/0");
        long before = current();
        clock.advanceTo(
                LocalDate.now(clock).atTime(8, 59, 59).atZone(clock.getZone()).toInstant());
        redis.flush();

        await().atMost(Duration.ofSeconds(20)).until(() -> current() != before);

        assertThat(LocalTime.now(clock)).isAfterOrEqualTo(LocalTime.of(9, 0));
        assertThat(standings(current(), "given")).containsOnly("0");
        api.help(2, 1).expect(200);
        assertThat(Stream.of(1, 2).map(this::counts)).containsExactly("0/1", "1/0");
        assertThat(standings(before, "given")).containsExactly("1", "0", "0");
    }

    @Test
    void aStoredSnapshotIsReusedOnlyForTheFreshnessItHasLeft() {
        assertProblem(api.get(junior, "/api/snapshots/latest"), 404, "snapshot");
        long first = current();
        clock.advance(Duration.ofMinutes(4));
        redis.flush();
        assertThat(current()).isEqualTo(first);

        clock.advance(Duration.ofSeconds(58));
        redis.flush();

        await().atMost(Duration.ofSeconds(20)).until(() -> current() != first);
        assertThat(api.get(junior, "/api/snapshots/latest").id()).isEqualTo(current());
    }

    @Test
    void aNewProjectEndsFreshnessAndHelpDoesNot() {
        long first = current();
        api.help(3, 1).expect(200);
        assertThat(current()).isEqualTo(first);

        api.createProject(4).expect(201);

        assertThat(standings(current(), "title")).containsExactly("Project 3", "Project 1", "Project 2", "Project 4");
        assertThat(standings(first, "title")).containsExactly("Project 1", "Project 2", "Project 3");
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 100})
    void pagesOfAnySizeFollowPointsThenId(int size) {
        sql.sql("""
                        insert into project (term, team_number, title, week_of, given, received)
                        select 2, x, 'Seeded', date '9999-01-01', mod(x * 7, 5), 0 from system_range(1, 297)""").update();
        String path = "/api/snapshots/" + current() + "/standings";

        List<JsonNode> all = api.all(junior, path, size);

        assertThat(all)
                .map(it -> it.get("rank").asInt())
                .isEqualTo(IntStream.rangeClosed(1, 300).boxed().toList());
        assertThat(all)
                .map(it -> it.get("projectId").asLong())
                .isEqualTo(sql.sql("select id from project order by given desc, id")
                        .query(Long.class)
                        .list());
        assertThat(api.get(junior, path).json().get("items")).hasSize(10);
    }

    @Test
    void snapshotDataComesFromTheCache() {
        long id = current();
        List<String> titles = standings(id, "title");

        sql.sql("delete from snapshot").update();

        assertThat(standings(id, "title")).isEqualTo(titles).hasSize(3);
    }

    @Test
    void anUnknownSnapshotOrCursorIsAnError() {
        long id = current();
        String path = "/api/snapshots/" + id + "/standings";

        assertProblem(api.get(junior, "/api/snapshots/" + (id + 1) + "/standings"), 404, "Snapshot " + (id + 1));
        for (String cursor : List.of("x", id + "-3", id + "-0", (id + 1) + "-1", id + "-99999999999999999999")) {
            assertProblem(api.get(junior, path + "?cursor=" + cursor), 400, "cursor", cursor);
        }
        assertProblem(api.get(junior, path + "?size=0"), 400, "size");
    }

    @Test
    void pruningRemovesOldSnapshotsFromTheCacheTooButKeepsTheLatest() {
        long old = current();
        standings(old, "rank");
        api.createProject(4).expect(201);
        long latest = current();
        assertThat(run("prune-ranking").field("changed")).isEqualTo("0");
        clock.advance(Duration.ofHours(25));

        assertThat(run("prune-ranking").field("changed")).isEqualTo("1");

        api.get(junior, "/api/snapshots/" + old + "/standings").expect(404);
        assertThat(sql.sql("select snapshot_id from snapshot_chunk")
                        .query(Long.class)
                        .list())
                .containsExactly(latest);
    }

    private long current() {
        return api.post(junior, "/api/snapshots").expect(200).id();
    }

    private String counts(int team) {
        Reply project = api.get(junior, "/api/teams/1/" + team + "/project").expect(200);
        return project.field("given") + "/" + project.field("received");
    }

    private List<String> standings(long snapshot, String field) {
        return api.all(junior, "/api/snapshots/" + snapshot + "/standings").stream()
                .map(it -> it.get(field).asString())
                .toList();
    }
}
