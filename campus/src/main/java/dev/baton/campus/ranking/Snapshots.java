package dev.baton.campus.ranking;

import java.time.Instant;
import java.util.Optional;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Window;
import org.springframework.data.repository.Repository;

interface Snapshots extends Repository<Snapshot, Long> {

    Snapshot save(Snapshot snapshot);

    Optional<Snapshot> findById(long id);

    Optional<Snapshot> findFirstByOrderByIdDesc();

    Window<Snapshot> findFirst200ByCreatedAtBeforeAndIdLessThanOrderById(
            Instant time, long id, ScrollPosition position);

    void deleteById(long id);
}
