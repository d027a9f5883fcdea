package dev.baton.campus.ranking;

import dev.baton.campus.common.Refusal;
import dev.baton.spring.SingleFlight;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** A snapshot's standings are stored and cached in chunks, so a page reads at most two, however many there are. */
@Component
class Chunks {

    static final int SIZE = 100;

    private final JdbcClient jdbc;
    private final JsonMapper json;

    Chunks(JdbcClient jdbc, JsonMapper json) {
        this.jdbc = jdbc;
        this.json = json;
    }

    void save(long snapshotId, List<Standing> standings) {
        for (int from = 0; from < standings.size(); from += SIZE) {
            List<Standing> chunk = standings.subList(from, Math.min(from + SIZE, standings.size()));
            jdbc.sql("insert into snapshot_chunk (snapshot_id, chunk, standings) values (?, ?, ?)")
                    .params(snapshotId, from / SIZE, json.writeValueAsString(chunk))
                    .update();
        }
    }

    /** A chunk never changes, so it needs no eviction. */
    @SingleFlight(
            name = "snapshot-chunk",
            key = {"#snapshotId", "#chunk"},
            ttl = "10m")
    public List<Standing> read(long snapshotId, int chunk) {
        return jdbc.sql("select standings from snapshot_chunk where snapshot_id = ? and chunk = ?")
                .params(snapshotId, chunk)
                .query(String.class)
                .optional()
                .map(stored -> List.of(json.readValue(stored, Standing[].class)))
                .orElseThrow(() -> Refusal.notFound("Snapshot " + snapshotId));
    }
}
