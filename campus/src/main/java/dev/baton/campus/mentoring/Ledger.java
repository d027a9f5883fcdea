package dev.baton.campus.mentoring;

import java.time.LocalDate;
import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

/** Append-only. No row holds a balance, so two credits to one senior cannot overwrite each other. */
interface Ledger extends Repository<LedgerEntry, Long> {

    void save(LedgerEntry entry);

    LedgerEntry getByPaymentIdAndKind(long paymentId, LedgerEntry.Kind kind);

    @Query("""
            from LedgerEntry where party >= :party and party <= :party and id < :before
            order by party, id desc""")
    List<LedgerEntry> pageOfParty(String party, long before, Limit limit);

    List<LedgerEntry> findByIdLessThanOrderByIdDesc(long before, Limit limit);

    @Query("select coalesce(sum(amount), 0) from LedgerEntry where party = :senior and payableOn = :date")
    long payable(String senior, LocalDate date);
}
