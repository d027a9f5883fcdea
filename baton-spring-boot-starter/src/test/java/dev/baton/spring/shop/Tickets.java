package dev.baton.spring.shop;

import dev.baton.spring.DistributedLock;
import java.util.Optional;
import org.springframework.data.repository.CrudRepository;

public interface Tickets extends CrudRepository<Ticket, Long> {

    @DistributedLock(name = "ticket", key = "#id")
    Optional<Ticket> findLockedById(long id);
}
