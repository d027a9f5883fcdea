package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ReadLockTest extends LockFixture {

    private final Baton one = connect();
    private final Baton other = connect();
    private int left;
    private int right;

    @Test
    void readersOverlapAndAWriterWaitsForTheLastOfThem() {
        Lease first = one.readLock(NAME).acquire(NO_WAIT);
        Lease second = other.readLock(NAME).acquire(NO_WAIT);
        CompletableFuture<Lease> writer = enqueue(one.lock(NAME));

        second.close();
        first.verify();
        assertThat(writer).isNotDone();
        first.close();

        try (Lease written = get(writer)) {
            assertThat(List.of(first.token(), second.token(), written.token()))
                    .isSorted()
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void waitingReadersEnterTogetherUpToTheNextWriter() {
        Lease writer = one.lock(NAME).acquire(PATIENCE);
        List<CompletableFuture<Lease>> readers =
                List.of(enqueue(one.readLock(NAME)), enqueue(other.readLock(NAME)), enqueue(other.readLock(NAME)));
        CompletableFuture<Lease> nextWriter = enqueue(other.lock(NAME));
        CompletableFuture<Lease> lateReader = enqueue(one.readLock(NAME));

        writer.close();

        List<Lease> together = readers.stream().map(LockFixture::get).toList();
        together.forEach(Lease::verify);
        assertThat(List.of(nextWriter, lateReader)).noneMatch(CompletableFuture::isDone);
        together.forEach(Lease::close);
        get(nextWriter).close();
        get(lateReader).close();
    }

    @Test
    void newReadersDoNotStarveAWaitingWriter() {
        Lease reader = one.readLock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> writer = enqueue(other.lock(NAME));

        assertThat(isFree(one.readLock(NAME))).isFalse();
        CompletableFuture<Lease> lateReader = enqueue(one.readLock(NAME));
        reader.close();

        Lease written = get(writer);
        assertThat(lateReader).isNotDone();
        written.close();
        get(lateReader).close();
    }

    @Test
    void readersBehindAWriterThatGivesUpJoinThoseInside() {
        Lease reader = one.readLock(NAME).acquire(PATIENCE);
        CompletableFuture<Lease> writer = enqueue(other.lock(NAME));
        CompletableFuture<Lease> behind = enqueue(one.readLock(NAME));

        writer.cancel(false);

        get(behind).close();
        reader.close();
    }

    @Test
    void downgradeKeepsTheTokenAdmitsWaitingReadersAndNoWriter() {
        Lease lease = one.lock(NAME).acquire(PATIENCE);
        long token = lease.token();
        CompletableFuture<Lease> reader = enqueue(other.readLock(NAME));
        CompletableFuture<Lease> writer = enqueue(other.lock(NAME));

        lease.downgrade();

        get(reader).close();
        lease.downgrade();
        assertThat(lease.token()).isEqualTo(token);
        assertThat(writer).isNotDone();
        lease.close();
        get(writer).close();
    }

    @Test
    void downgradedLockIsNotPassedToALocalWriter() {
        for (int round = 0; round < 20; round++) { // A pass is only possible in the first 20 ms of a hold.
            Lease lease = one.lock(NAME).acquire(PATIENCE);
            CompletableFuture<Lease> writer = one.lock(NAME).acquireAsync(PATIENCE);
            lease.downgrade();
            Lease reader = other.readLock(NAME).acquire(NO_WAIT);

            lease.close();

            reader.verify();
            assertThat(writer).isNotDone();
            reader.close();
            get(writer).close();
        }
    }

    @Test
    void readersNeverSeeHalfOfAWrite() {
        Race.run(12, caller -> {
                    Baton process = caller % 2 == 0 ? one : other;
                    for (int round = 0; round < 25; round++) {
                        if (caller < 4) {
                            process.lock(NAME).call(LONG_LEASE, this::write);
                        } else {
                            assertThat(process.readLock(NAME).call(LONG_LEASE, this::difference))
                                    .isZero();
                        }
                    }
                    return null;
                })
                .forEach(Outcome::get);

        assertThat(List.of(left, right)).containsOnly(100);
    }

    private int write() {
        int next = ++left;
        widenRace();
        right = next;
        return next;
    }

    private int difference() {
        int seen = left;
        widenRace();
        return seen - right;
    }
}
