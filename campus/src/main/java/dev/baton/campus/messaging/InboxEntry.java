package dev.baton.campus.messaging;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;

@Entity
class InboxEntry {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private long id;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private String recipient;

    private String kind;
    private long mentoringId;
    private String text;
    private Instant createdAt;

    @SuppressWarnings("NullAway.Init") // JPA sets the fields.
    protected InboxEntry() {}

    InboxEntry(Message.Notification notification, Instant now) {
        recipient = notification.user();
        kind = notification.kind();
        mentoringId = notification.mentoringId();
        text = notification.text();
        createdAt = now;
    }

    long id() {
        return id;
    }

    InboxView view() {
        return new InboxView(id, kind, mentoringId, text, createdAt);
    }

    record InboxView(long id, String kind, long mentoringId, String text, Instant createdAt) {}
}
