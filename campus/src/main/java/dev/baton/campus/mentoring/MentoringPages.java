package dev.baton.campus.mentoring;

import dev.baton.campus.common.Page;
import dev.baton.campus.common.Paging;
import dev.baton.campus.mentoring.MentoringQueries.Side;
import jakarta.validation.Valid;
import java.security.Principal;
import java.time.Clock;
import java.time.LocalDate;
import org.springframework.security.core.Authentication;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

@Page
@RequestMapping("/mentorings")
class MentoringPages {

    private final MentoringService service;
    private final MentoringQueries queries;
    private final PaymentService payments;
    private final Clock clock;

    MentoringPages(MentoringService service, MentoringQueries queries, PaymentService payments, Clock clock) {
        this.service = service;
        this.queries = queries;
        this.payments = payments;
        this.clock = clock;
    }

    @GetMapping
    String list(Authentication user, @Valid Paging paging, Model model) {
        model.addAttribute("listing", queries.list(user, null, paging));
        model.addAttribute("side", Side.of(user).orElseThrow().name());
        model.addAttribute("now", clock.instant());
        return "mentorings";
    }

    @GetMapping("/new")
    String form(Principal junior, Model model) {
        model.addAttribute(
                "payments",
                payments.list(junior.getName(), true, new Paging(null, 100)).items());
        model.addAttribute("tomorrow", LocalDate.now(clock).plusDays(1));
        return "apply";
    }

    @PostMapping
    String apply(Principal junior, @Valid Application application, RedirectAttributes next) {
        return report(service.apply(junior.getName(), application).value(), next);
    }

    @PostMapping("/{id}/accept")
    String accept(
            @PathVariable long id, Principal senior, @Valid MentoringApi.Acceptance form, RedirectAttributes next) {
        return report(service.accept(id, senior.getName(), form.time()), next);
    }

    @PostMapping("/{id}/refuse")
    String refuse(@PathVariable long id, Principal senior, @Valid MentoringApi.Reason form, RedirectAttributes next) {
        return report(service.refuse(id, senior.getName(), form.reason()), next);
    }

    @PostMapping("/{id}/cancel")
    String cancel(@PathVariable long id, Principal junior, RedirectAttributes next) {
        return report(service.cancel(id, junior.getName()), next);
    }

    @PostMapping("/{id}/done")
    String done(@PathVariable long id, Principal junior, RedirectAttributes next) {
        return report(service.done(id, junior.getName()), next);
    }

    @PostMapping("/{id}/refund")
    String refund(@PathVariable long id, RedirectAttributes next) {
        return report(service.adminRefund(id), next);
    }

    private static String report(MentoringView mentoring, RedirectAttributes next) {
        next.addFlashAttribute("news", "Mentoring " + mentoring.id() + " is now " + mentoring.status() + ".");
        return "redirect:/mentorings";
    }
}
