package dev.baton.campus.mentoring;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAdjusters;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/**
 * One movement of money, in KRW, signed as its party sees it. The entries of a payment add up to minus its amount
 * while it is open, and to zero once it is refunded or credited.
 */
@Entity
@Immutable
class LedgerEntry {

    enum Kind {
        PAYMENT,
        REFUND,
        CREDIT,
        FEE,
        CREDIT_REVERSAL,
        FEE_REVERSAL
    }

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private long id;

    @Enumerated(EnumType.STRING)
    private Kind kind;

    private long paymentId;
    private @Nullable String party; // None for the platform.
    private long amount;
    private @Nullable LocalDate payableOn;
    private Instant createdAt;

    @SuppressWarnings("NullAway.Init") // JPA sets the fields.
    protected LedgerEntry() {}

    LedgerEntry(
            long paymentId,
            Kind kind,
            @Nullable String party,
            long amount,
            @Nullable LocalDate payableOn,
            Instant now) {
        this.paymentId = paymentId;
        this.kind = kind;
        this.party = party;
        this.amount = amount;
        this.payableOn = payableOn;
        this.createdAt = now;
    }

    /** Credits of Sunday to Saturday are payable on the Thursday after. */
    static LocalDate payoutDate(LocalDate credited) {
        return credited.with(TemporalAdjusters.nextOrSame(DayOfWeek.SATURDAY))
                .with(TemporalAdjusters.next(DayOfWeek.THURSDAY));
    }

    /** A reversal cancels out a credit that is still to be paid. Otherwise it is deducted from a later payout. */
    LedgerEntry reversal(Kind kind, ZonedDateTime now) {
        LocalDate today = now.toLocalDate();
        LocalDate due = payableOn == null || payableOn.isAfter(today) ? payableOn : payoutDate(today);
        return new LedgerEntry(paymentId, kind, party, -amount, due, now.toInstant());
    }

    long id() {
        return id;
    }

    LedgerView view() {
        return new LedgerView(id, paymentId, kind, party, amount, payableOn, createdAt);
    }

    record LedgerView(
            long id,
            long paymentId,
            Kind kind,
            @Nullable String party,
            long amount,
            @Nullable LocalDate payableOn,
            Instant createdAt) {}
}
