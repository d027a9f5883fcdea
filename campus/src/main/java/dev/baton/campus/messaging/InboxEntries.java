package dev.baton.campus.messaging;

import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface InboxEntries extends Repository<InboxEntry, Long> {

    void save(InboxEntry entry);

    @Query("""
            from InboxEntry where recipient >= :recipient and recipient <= :recipient and id < :before
            order by recipient, id desc""")
    List<InboxEntry> pageOfRecipient(String recipient, long before, Limit limit);
}
