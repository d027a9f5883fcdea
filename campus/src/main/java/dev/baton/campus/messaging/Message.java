package dev.baton.campus.messaging;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;

/**
 * An event for the webhook. Publish it inside a transaction: it is delivered, at least once, if and only if that
 * transaction commits. The class and component names are stored with each undelivered event, so keep them.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface Message {

    /** The idempotency key: the same for every delivery of this message, and for no other message. */
    String key();

    /** Asks the payment gateway to pay back a payment, in KRW. */
    @JsonTypeName("refund")
    record Refund(String key, String paymentReference, String user, long amount) implements Message {}

    /** Tells a user of something. It also appears in their inbox. */
    @JsonTypeName("notification")
    record Notification(String key, String user, String kind, long mentoringId, String text) implements Message {}
}
