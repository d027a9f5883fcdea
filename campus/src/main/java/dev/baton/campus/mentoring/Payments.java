package dev.baton.campus.mentoring;

import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Limit;
import org.springframework.data.repository.Repository;

interface Payments extends Repository<Payment, Long> {

    Payment save(Payment payment);

    Optional<Payment> findById(long id);

    Optional<Payment> findByReference(String reference);

    List<Payment> findByJuniorAndIdLessThanOrderByIdDesc(String junior, long before, Limit limit);

    List<Payment> findByJuniorAndStateAndIdLessThanOrderByIdDesc(
            String junior, Payment.State state, long before, Limit limit);
}
