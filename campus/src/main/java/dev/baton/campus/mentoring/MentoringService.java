package dev.baton.campus.mentoring;

import dev.baton.spring.DistributedLock;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/**
 * Every change to a mentoring, whether a user, an admin or a job asks for it. Each takes the record's lock, which
 * Baton holds from before the transaction begins until after it ends, so each sees what the previous one committed.
 */
@Service
class MentoringService {

    private final Mentorings mentorings;
    private final Till till;
    private final Notifier notifier;
    private final Clock clock;

    MentoringService(Mentorings mentorings, Till till, Notifier notifier, Clock clock) {
        this.mentorings = mentorings;
        this.till = till;
        this.notifier = notifier;
        this.clock = clock;
    }

    /** There is no mentoring to lock yet, so this locks the payment. A repeat returns the first call's record. */
    @PreAuthorize("hasRole('JUNIOR')")
    @DistributedLock(name = "payment", key = "#application.paymentId")
    @Transactional
    public Saved<MentoringView> apply(String junior, Application application) {
        Optional<Mentoring> earlier = mentorings
                .findByPaymentId(application.paymentId())
                .filter(it -> it.junior().equals(junior) && it.cameFrom(application));
        if (earlier.isPresent()) {
            return new Saved<>(earlier.get().view(), false);
        }
        till.hold(application.paymentId(), junior);
        Mentoring mentoring = mentorings.save(new Mentoring(junior, application, clock.instant()));
        notifier.tellBoth(mentoring, "applied", junior + " applied to " + mentoring.senior());
        return new Saved<>(mentoring.view(), true);
    }

    @PreAuthorize("hasRole('SENIOR')")
    @DistributedLock(name = "mentoring", key = "#id")
    @Transactional
    public MentoringView accept(long id, String senior, Instant time) {
        Mentoring mentoring = mentorings.get(id, it -> it.senior().equals(senior));
        mentoring.accept(time, clock.instant());
        notifier.tellBoth(mentoring, "accepted", senior + " accepted for " + notifier.format(time));
        return mentoring.view();
    }

    @PreAuthorize("hasRole('SENIOR')")
    @DistributedLock(name = "mentoring", key = "#id")
    @Transactional
    public MentoringView refuse(long id, String senior, String reason) {
        Mentoring mentoring = mentorings.get(id, it -> it.senior().equals(senior));
        mentoring.refuse(reason);
        till.refund(mentoring);
        notifier.tellJunior(mentoring, "refused", senior + " refused: " + reason);
        return mentoring.view();
    }

    @PreAuthorize("hasRole('JUNIOR')")
    @DistributedLock(name = "mentoring", key = "#id")
    @Transactional
    public MentoringView cancel(long id, String junior) {
        Mentoring mentoring = mentorings.get(id, it -> it.junior().equals(junior));
        mentoring.cancel();
        till.refund(mentoring);
        notifier.tellSenior(mentoring, "cancelled", junior + " cancelled");
        return mentoring.view();
    }

    @PreAuthorize("hasRole('JUNIOR')")
    @DistributedLock(name = "mentoring", key = "#id")
    @Transactional
    public MentoringView done(long id, String junior) {
        Mentoring mentoring = mentorings.get(id, it -> it.junior().equals(junior));
        mentoring.complete(clock.instant());
        till.credit(mentoring);
        return mentoring.view();
    }

    @PreAuthorize("hasRole('ADMIN')")
    @DistributedLock(name = "mentoring", key = "#id")
    @Transactional
    public MentoringView adminRefund(long id) {
        Mentoring mentoring = mentorings.get(id);
        mentoring.revoke();
        till.refund(mentoring);
        return mentoring.view();
    }

    // A job chose its records before it had their locks, so each method below checks again.

    @DistributedLock(name = "mentoring", key = "#id")
    @Transactional
    public boolean autoCancel(long id) {
        Mentoring mentoring = mentorings.get(id);
        if (mentoring.status() != Status.WAITING) {
            return false;
        }
        mentoring.cancel();
        till.refund(mentoring);
        notifier.tellJunior(mentoring, "expired", mentoring.senior() + " did not answer in time");
        return true;
    }

    @DistributedLock(name = "mentoring", key = "#id")
    @Transactional
    public boolean autoDone(long id) {
        Mentoring mentoring = mentorings.get(id);
        if (mentoring.status() != Status.EXPECTED) {
            return false;
        }
        mentoring.complete(clock.instant());
        till.credit(mentoring);
        return true;
    }

    @DistributedLock(name = "mentoring", key = "#id")
    @Transactional
    public boolean sendFinishMessage(long id) {
        Mentoring mentoring = mentorings.get(id);
        if (!mentoring.takeFinishMessage()) {
            return false;
        }
        notifier.tellBoth(mentoring, "finished", "the session has ended");
        return true;
    }
}
