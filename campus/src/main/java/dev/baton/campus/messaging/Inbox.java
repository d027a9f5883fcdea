package dev.baton.campus.messaging;

import dev.baton.campus.common.Listing;
import dev.baton.campus.common.Paging;
import dev.baton.campus.messaging.InboxEntry.InboxView;
import java.time.Clock;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Service;

@Service
class Inbox {

    private final InboxEntries entries;
    private final Clock clock;

    Inbox(InboxEntries entries, Clock clock) {
        this.entries = entries;
        this.clock = clock;
    }

    /** Runs in the publisher's transaction, so the entry exists exactly once. */
    @EventListener
    void file(Message.Notification notification) {
        entries.save(new InboxEntry(notification, clock.instant()));
    }

    Listing<InboxView> list(String user, Paging paging) {
        return paging.newestFirst((before, limit) -> entries.pageOfRecipient(user, before, limit), InboxEntry::id)
                .map(InboxEntry::view);
    }
}
