package dev.baton.campus.mentoring;

import dev.baton.campus.common.Listing;
import dev.baton.campus.common.Paging;
import dev.baton.campus.common.Refusal;
import dev.baton.campus.mentoring.Payment.PaymentView;
import dev.baton.spring.DistributedLock;
import java.util.Optional;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class PaymentService {

    private final Payments payments;
    private final Till till;

    PaymentService(Payments payments, Till till) {
        this.payments = payments;
        this.till = till;
    }

    /** Gateways repeat their calls, so a reference that is already known returns its payment. */
    @PreAuthorize("hasRole('GATEWAY')")
    @DistributedLock(name = "payment-reference", key = "#reference")
    @Transactional
    public Saved<PaymentView> record(String reference, String junior, long amount) {
        Optional<Payment> earlier = payments.findByReference(reference);
        if (earlier.isEmpty()) {
            return new Saved<>(till.take(reference, junior, amount).view(), true);
        }
        PaymentView known = earlier.get().view();
        if (!known.junior().equals(junior) || known.amount() != amount) {
            throw Refusal.conflict("Payment '" + reference + "' is already recorded, with another junior or amount");
        }
        return new Saved<>(known, false);
    }

    @PreAuthorize("hasRole('JUNIOR')")
    public Listing<PaymentView> list(String junior, boolean unused, Paging paging) {
        return paging.newestFirst(
                        (before, limit) -> unused
                                ? payments.pageOfJuniorInState(junior, Payment.State.UNUSED, before, limit)
                                : payments.pageOfJunior(junior, before, limit),
                        Payment::id)
                .map(Payment::view);
    }
}
