package dev.baton.campus.common;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.time.ZoneId;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.ProblemDetail;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.ModelAttribute;

@ControllerAdvice(annotations = Page.class)
@Order(Ordered.HIGHEST_PRECEDENCE)
class PageAdvice {

    private final Times times;
    private final ZoneId zone;

    PageAdvice(Times times, Clock clock) {
        this.times = times;
        this.zone = clock.getZone();
    }

    @ModelAttribute
    void addCommon(HttpServletRequest request, Model model) {
        model.addAttribute("times", times).addAttribute("zone", zone);
        if (request.getRemoteUser() != null) {
            model.addAttribute("viewer", Viewer.of(request));
        }
    }

    @ExceptionHandler
    String show(Exception failure, HttpServletRequest request, HttpServletResponse response, Model model) {
        ProblemDetail problem = Problems.describe(failure).getBody();
        response.setStatus(problem.getStatus());
        addCommon(request, model.addAttribute("problem", problem));
        return "problem";
    }
}
