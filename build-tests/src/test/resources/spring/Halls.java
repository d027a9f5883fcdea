package example;

import dev.baton.spring.DistributedLock;
import dev.baton.spring.SingleFlight;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** What the README does not show and differs between versions of Spring Boot: Hibernate and Jackson. */
@Service
public class Halls {

    @Entity(name = "hall")
    public static class Hall {
        @Id
        public long id;

        public int visitors;
    }

    public record Plan(Instant drawnAt, List<UUID> seats) {}

    private final EntityManager entities;

    Halls(EntityManager entities) {
        this.entities = entities;
    }

    public Hall find(long id) {
        return entities.find(Hall.class, id);
    }

    /** Returns the thread that held the lock. */
    @DistributedLock(name = "hall", key = "#hall.id")
    @Transactional
    public String enter(Hall hall) {
        hall.visitors++;
        return Thread.currentThread().toString();
    }

    @SingleFlight(name = "plan", key = "#id", ttl = "5m")
    public Plan plan(long id) {
        return new Plan(Instant.now(), List.of(UUID.randomUUID()));
    }
}
