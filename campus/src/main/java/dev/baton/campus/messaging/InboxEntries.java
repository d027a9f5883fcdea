package dev.baton.campus.messaging;

import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.data.repository.Repository;

interface InboxEntries extends Repository<InboxEntry, Long> {

    void save(InboxEntry entry);

    List<InboxEntry> findByRecipientAndIdLessThanOrderByIdDesc(String recipient, long before, Limit limit);
}
