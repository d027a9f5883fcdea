package dev.baton.campus.mentoring;

import dev.baton.campus.common.Refusal;
import dev.baton.campus.mentoring.LedgerEntry.Kind;
import dev.baton.campus.mentoring.Payment.State;
import dev.baton.campus.messaging.Message;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Moves money, always in the caller's transaction and under the caller's lock. */
@Component
@Transactional(propagation = Propagation.MANDATORY)
class Till {

    static final long FEE = 1_900;

    private final Payments payments;
    private final Ledger ledger;
    private final ApplicationEventPublisher events;
    private final Clock clock;

    Till(Payments payments, Ledger ledger, ApplicationEventPublisher events, Clock clock) {
        this.payments = payments;
        this.ledger = ledger;
        this.events = events;
        this.clock = clock;
    }

    Payment take(String reference, String junior, long amount) {
        Payment payment = payments.save(new Payment(reference, junior, amount));
        book(payment, Kind.PAYMENT, junior, -amount, null);
        return payment;
    }

    void hold(long paymentId, String junior) {
        Payment payment = payments.findById(paymentId)
                .filter(it -> it.junior().equals(junior))
                .orElseThrow(() -> Refusal.notFound("Payment " + paymentId));
        if (payment.state() != State.UNUSED) {
            throw Refusal.wrongState("Payment " + paymentId, payment.state(), "used again");
        }
        payment.moveTo(State.HELD);
    }

    void credit(Mentoring mentoring) {
        Payment payment = payments.findById(mentoring.paymentId()).orElseThrow();
        payment.moveTo(State.CREDITED);
        LocalDate payableOn = LedgerEntry.payoutDate(LocalDate.now(clock));
        book(payment, Kind.CREDIT, mentoring.senior(), payment.amount() - FEE, payableOn);
        book(payment, Kind.FEE, null, FEE, null);
    }

    void refund(Mentoring mentoring) {
        Payment payment = payments.findById(mentoring.paymentId()).orElseThrow();
        if (payment.state() == State.CREDITED) {
            reverse(payment, Kind.CREDIT, Kind.CREDIT_REVERSAL);
            reverse(payment, Kind.FEE, Kind.FEE_REVERSAL);
        }
        payment.moveTo(State.REFUNDED);
        book(payment, Kind.REFUND, payment.junior(), payment.amount(), null);
        events.publishEvent(new Message.Refund(
                "refund-" + payment.reference(), payment.reference(), payment.junior(), payment.amount()));
    }

    private void book(Payment payment, Kind kind, @Nullable String party, long amount, @Nullable LocalDate payableOn) {
        ledger.save(new LedgerEntry(payment.id(), kind, party, amount, payableOn, clock.instant()));
    }

    private void reverse(Payment payment, Kind booked, Kind reversal) {
        ledger.save(ledger.getByPaymentIdAndKind(payment.id(), booked).reversal(reversal, ZonedDateTime.now(clock)));
    }
}
