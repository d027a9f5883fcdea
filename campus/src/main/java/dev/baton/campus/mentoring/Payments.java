package dev.baton.campus.mentoring;

import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface Payments extends Repository<Payment, Long> {

    Payment save(Payment payment);

    Optional<Payment> findById(long id);

    Optional<Payment> findByReference(String reference);

    @Query("""
            from Payment where junior >= :junior and junior <= :junior and id < :before
            order by junior, id desc""")
    List<Payment> pageOfJunior(String junior, long before, Limit limit);

    @Query("""
            from Payment where junior >= :junior and junior <= :junior and state = :state and id < :before
            order by junior, id desc""")
    List<Payment> pageOfJuniorInState(String junior, Payment.State state, long before, Limit limit);
}
