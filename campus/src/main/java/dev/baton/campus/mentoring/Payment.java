package dev.baton.campus.mentoring;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;

/** An unused payment changes under its own lock; from then on, under the lock of the mentoring that holds it. */
@Entity
class Payment {

    enum State {
        UNUSED,
        HELD,
        REFUNDED,
        CREDITED
    }

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private long id;

    @Enumerated(EnumType.STRING)
    private State state;

    private String reference;
    private String junior;
    private long amount;

    @SuppressWarnings("NullAway.Init") // JPA sets the fields.
    protected Payment() {}

    Payment(String reference, String junior, long amount) {
        this.state = State.UNUSED;
        this.reference = reference;
        this.junior = junior;
        this.amount = amount;
    }

    void moveTo(State next) {
        state = next;
    }

    long id() {
        return id;
    }

    State state() {
        return state;
    }

    String reference() {
        return reference;
    }

    String junior() {
        return junior;
    }

    long amount() {
        return amount;
    }

    PaymentView view() {
        return new PaymentView(id, reference, junior, amount, state);
    }

    record PaymentView(long id, String reference, String junior, long amount, State state) {}
}
