package dev.baton.spring;

import static dev.baton.spring.Apps.elsewhere;
import static dev.baton.spring.Apps.isLocked;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.spring.shop.Note;
import dev.baton.spring.shop.Ticket;
import java.util.List;
import java.util.UUID;
import org.hibernate.FlushMode;
import org.hibernate.Session;
import org.junit.jupiter.api.Test;
import org.springframework.dao.OptimisticLockingFailureException;

/** The contract on H2, and what is the same on every database. */
class H2Test extends DatabaseContract {

    @Override
    List<String> newDatabase() {
        return List.of("spring.datasource.url=jdbc:h2:mem:" + UUID.randomUUID() + ";LOCK_TIMEOUT=20000");
    }

    @Test
    void aMissingFenceTableFailsStartUpAndNamesItsSchema() {
        assertThatThrownBy(() -> new Shop(newDatabase(), "baton.fence.enabled=true", "baton.fence.create-table=false"))
                .hasMessageContaining("classpath:dev/baton/spring/fence/h2.sql");
    }

    @Test
    void aReadOnlyTransactionIsNotFlushed() {
        long id = first.newTickets(1);
        first.service.reading(id, () -> first.increment(id));
        assertThat(first.storedTotal(id)).isZero();
    }

    @Test
    void aChangeMadeInViewBeforeTheLockIsKeptBesideARivalsChange() {
        long id = first.newTickets(1);
        first.inView(() -> {
            first.find(id).state = "EDITED";
            elsewhere(() -> second.lockedIncrement(id)).join();
            return first.lockedIncrement(id);
        });
        assertThat(first.find(id)).extracting("state", "total").containsExactly("EDITED", 2);
    }

    @Test
    void aChangeMadeInViewToWhatARivalChangedIsRefused() {
        long id = first.newTickets(1);
        assertThatThrownBy(() -> first.inView(() -> {
                    first.increment(id);
                    elsewhere(() -> second.lockedIncrement(id)).join();
                    return first.service.locked(id, () -> true);
                }))
                .isInstanceOf(OptimisticLockingFailureException.class)
                .hasMessageContaining("total of");
        assertThat(isLocked("ticket:" + id)).isFalse();
    }

    @Test
    void aCollectionChangedInViewIsRefusedAndNotDropped() {
        long id = first.newTickets(1);
        first.inView(() -> {
            Ticket ticket = first.find(id);
            ticket.notes.add(new Note(id, ticket));
            assertThatIllegalStateException()
                    .isThrownBy(() -> first.lockedIncrement(id))
                    .withMessageContaining("notes of");
            return assertThat(ticket.notes).hasSize(1);
        });
    }

    @Test
    void rowsThatARivalDeletedAndAddedShowInsideTheLock() {
        long id = first.newTickets(2);
        first.jdbc.update("INSERT INTO note (id, ticket_id) VALUES (?, ?)", id, id);
        first.inView(() -> {
            Ticket ticket = first.find(id);
            assertThat(ticket.notes).hasSize(1);
            second.jdbc.update("UPDATE note SET id = ? WHERE id = ?", id + 1, id);
            return first.service.locked(id, () -> {
                assertThat(first.entities.find(Note.class, id)).isNull();
                assertThat(ticket.notes).extracting("id").containsExactly(id + 1);
                return ++ticket.total;
            });
        });
        assertThat(first.storedTotal(id)).isOne();
    }

    @Test
    void oneRequestMayTakeLocksInTurn() {
        long id = first.newTickets(1);
        first.inView(() -> {
            first.service.locked(id, () -> first.find(id).notes.add(new Note(id, first.find(id))));
            first.lockedIncrement(id);
            elsewhere(() -> second.lockedIncrement(id)).join();
            return first.lockedIncrement(id);
        });
        assertThat(first.storedTotal(id)).isEqualTo(3);
    }

    @Test
    void aSessionThatFlushesOnlyOnRequestIsNotFlushed() {
        long id = first.newTickets(1);
        first.service.locked(id, () -> {
            first.entities.unwrap(Session.class).setHibernateFlushMode(FlushMode.MANUAL);
            return first.increment(id);
        });
        assertThat(first.storedTotal(id)).isZero();
    }

    @Test
    void anEmbeddedCollectionChangedInViewIsRefusedAndNotDropped() {
        long id = first.newTickets(1);
        first.jdbc.update("INSERT INTO note (id, labelled_id) VALUES (?, ?)", id, id);
        first.inView(() -> {
            first.find(id).labels.all.clear();
            return assertThatIllegalStateException()
                    .isThrownBy(() -> first.lockedIncrement(id))
                    .withMessageContaining("labels of");
        });
    }

    @Test
    void aRowThatARivalDeletedLeavesAnEmbeddedCollection() {
        long id = first.newTickets(1);
        first.jdbc.update("INSERT INTO note (id, labelled_id) VALUES (?, ?)", id, id);
        first.inView(() -> {
            Ticket ticket = first.find(id);
            assertThat(ticket.labels.all).hasSize(1);
            second.jdbc.update("DELETE FROM note WHERE id = ?", id);
            return first.service.locked(id, () -> assertThat(ticket.labels.all).hasSize(0));
        });
    }
}
