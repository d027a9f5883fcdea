package dev.baton.spring;

import static dev.baton.spring.Apps.elsewhere;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.SharedValues;
import dev.baton.spring.shop.Ticket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Where JPA reads earlier, or writes later, than the code suggests. */
class FlightJpaTest {

    @AutoClose
    static final Shop SHOP = new Shop(
            List.of("spring.datasource.url=jdbc:h2:mem:flight-jpa"),
            "baton.url=" + FlightApps.VALUES.uri(),
            "baton.command-timeout=20s");

    final long id = SHOP.newTickets(1);
    final SharedValues<Integer> totals = SHOP.context
            .getBean(Baton.class)
            .singleFlight("total", Integer.class)
            .ttl(Duration.ofMinutes(5))
            .build();

    @Test
    void anEntityThatOpenInViewLoadedBeforeAnEvictionIsNotPublished() {
        int seen = SHOP.inView(() -> {
            assertThat(SHOP.find(id).total).isZero();
            elsewhere(() -> SHOP.service.locked(id, () -> {
                        totals.evict("" + id);
                        return SHOP.increment(id);
                    }))
                    .join();
            return total();
        });

        assertThat(seen).isEqualTo(1);
        assertThat(totals.peek("" + id)).contains(1);
    }

    @Test
    void anEvictionFromAnEntityCallbackDuringTheCommitsFlushWaitsForTheCommit() {
        SHOP.transaction.executeWithoutResult(status -> {
            Ticket ticket = SHOP.find(id);
            ticket.total++;
            ticket.onFlush = () -> {
                totals.evict("" + id);
                assertThat(elsewhere(this::total).join()).isZero();
            };
        });

        assertThat(total()).isEqualTo(1);
    }

    private int total() {
        return totals.get("" + id, () -> SHOP.find(id).total);
    }
}
