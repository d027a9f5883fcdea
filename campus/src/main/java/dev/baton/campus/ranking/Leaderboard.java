package dev.baton.campus.ranking;

import dev.baton.campus.common.Listing;
import dev.baton.campus.common.Paging;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.stereotype.Component;

/** Pages through a snapshot. Once its data is cached, a page does not touch the database. */
@Component
class Leaderboard {

    private final SnapshotService snapshots;
    private final Chunks chunks;

    Leaderboard(SnapshotService snapshots, Chunks chunks) {
        this.snapshots = snapshots;
        this.chunks = chunks;
    }

    /** A cursor is the snapshot's id and the last rank seen, so it fits no other snapshot. */
    Listing<Standing> page(long snapshotId, Paging paging) {
        int total = snapshots.get(snapshotId).projects();
        String prefix = snapshotId + "-";
        long seen = paging.isFirst() ? 0 : paging.numberAfter(prefix);
        if (seen > 0 && seen >= total) {
            throw paging.unknownCursor();
        }
        long end = Math.min(seen + paging.pageSize(), total);
        List<Standing> items = IntStream.range(
                        (int) (seen / Chunks.SIZE), (int) ((end + Chunks.SIZE - 1) / Chunks.SIZE))
                .boxed()
                .flatMap(chunk -> chunks.read(snapshotId, chunk).stream())
                .filter(it -> it.rank() > seen && it.rank() <= end)
                .toList();
        return Listing.of(items, end < total ? prefix + end : null);
    }
}
