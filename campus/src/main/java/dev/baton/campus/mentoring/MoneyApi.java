package dev.baton.campus.mentoring;

import dev.baton.campus.common.Listing;
import dev.baton.campus.common.Paging;
import dev.baton.campus.common.Refusal;
import dev.baton.campus.common.UserNames;
import dev.baton.campus.mentoring.LedgerEntry.LedgerView;
import dev.baton.campus.mentoring.MentoringQueries.Side;
import dev.baton.campus.mentoring.Payment.PaymentView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.math.BigDecimal;
import java.security.Principal;
import java.time.Clock;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.stream.Stream;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.core.Authentication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api")
@Tag(name = "Money")
class MoneyApi {

    record Receipt(
            @NotNull @Pattern(regexp = "[\\w.:-]{1,100}", message = "must be 1 to 100 of A-Z a-z 0-9 _ . : -")
            String reference,

            @NotBlank String junior,
            @NotNull @Min(Till.FEE + 1) @Max(10_000_000) BigDecimal amount) {

        long won() {
            if (amount.stripTrailingZeros().scale() > 0) {
                throw Refusal.invalid("amount: must be a whole number of KRW");
            }
            return amount.longValueExact();
        }
    }

    record Payout(LocalDate date, long amount) {}

    private final PaymentService payments;
    private final Ledger ledger;
    private final Clock clock;

    MoneyApi(PaymentService payments, Ledger ledger, Clock clock) {
        this.payments = payments;
        this.ledger = ledger;
        this.clock = clock;
    }

    @Operation(summary = "Record a payment, as the gateway")
    @PostMapping("/payments")
    @ResponseStatus(HttpStatus.CREATED)
    ResponseEntity<PaymentView> record(@RequestBody @Valid Receipt receipt) {
        return payments.record(receipt.reference(), UserNames.parse(receipt.junior()), receipt.won())
                .response();
    }

    @Operation(summary = "List your payments, as a junior")
    @GetMapping("/payments")
    Listing<PaymentView> payments(
            Principal junior,
            @RequestParam(defaultValue = "false") boolean unused,
            @ParameterObject @Valid Paging paging) {
        return payments.list(junior.getName(), unused, paging);
    }

    @Operation(summary = "List your ledger entries; as an admin, everyone's")
    @GetMapping("/ledger")
    Listing<LedgerView> ledger(Authentication user, @ParameterObject @Valid Paging paging) {
        return paging.newestFirst(
                        (before, limit) -> Side.ADMIN.isRoleOf(user)
                                ? ledger.findByIdLessThanOrderByIdDesc(before, limit)
                                : ledger.pageOfParty(user.getName(), before, limit),
                        LedgerEntry::id)
                .map(LedgerEntry::view);
    }

    @Operation(summary = "Show your payouts of the next two Thursdays, today included, as a senior")
    @PreAuthorize("hasRole('SENIOR')")
    @GetMapping("/payouts")
    List<Payout> payouts(Principal senior) {
        LocalDate next = LocalDate.now(clock).with(TemporalAdjusters.nextOrSame(DayOfWeek.THURSDAY));
        return Stream.of(next, next.plusWeeks(1))
                .map(date -> new Payout(date, ledger.payable(senior.getName(), date)))
                .toList();
    }
}
