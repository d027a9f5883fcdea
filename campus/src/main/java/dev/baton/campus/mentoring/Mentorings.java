package dev.baton.campus.mentoring;

import dev.baton.campus.common.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Window;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface Mentorings extends Repository<Mentoring, Long> {

    Mentoring save(Mentoring mentoring);

    Optional<Mentoring> findById(long id);

    Optional<Mentoring> findByPaymentId(long paymentId);

    @Query("""
            from Mentoring where junior >= :junior and junior <= :junior and id < :before
            order by junior, id desc""")
    List<Mentoring> pageOfJunior(String junior, long before, Limit limit);

    @Query("""
            from Mentoring where senior >= :senior and senior <= :senior and id < :before
            order by senior, id desc""")
    List<Mentoring> pageOfSenior(String senior, long before, Limit limit);

    List<Mentoring> findByIdLessThanOrderByIdDesc(long before, Limit limit);

    Window<Mentoring> findFirst200ByStatusAndCreatedAtBeforeOrderByCreatedAt(
            Status status, Instant time, ScrollPosition position);

    Window<Mentoring> findFirst200ByStatusAndStartsAtBeforeOrderByStartsAt(
            Status status, Instant time, ScrollPosition position);

    Window<Mentoring> findFirst200ByFinishMessageDueLessThanEqualOrderByFinishMessageDue(
            Instant time, ScrollPosition position);

    /** Loads a record that the caller may see. Any other is as good as missing. */
    default Mentoring get(long id, Predicate<Mentoring> visible) {
        return findById(id).filter(visible).orElseThrow(() -> Refusal.notFound("Mentoring " + id));
    }

    default Mentoring get(long id) {
        return get(id, any -> true);
    }
}
