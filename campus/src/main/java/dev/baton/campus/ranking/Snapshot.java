package dev.baton.campus.ranking;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;

@Entity
class Snapshot {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private long id;

    private Instant createdAt;
    private int projects;

    @SuppressWarnings("NullAway.Init") // JPA sets the fields.
    protected Snapshot() {}

    Snapshot(Instant createdAt, int projects) {
        this.createdAt = createdAt;
        this.projects = projects;
    }

    SnapshotView view() {
        return new SnapshotView(id, createdAt, projects);
    }

    @Override
    public String toString() {
        return "snapshot " + id;
    }

    record SnapshotView(long id, Instant createdAt, int projects) {}
}
