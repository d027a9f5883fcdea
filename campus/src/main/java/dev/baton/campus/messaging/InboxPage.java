package dev.baton.campus.messaging;

import dev.baton.campus.common.Page;
import dev.baton.campus.common.Paging;
import jakarta.validation.Valid;
import java.security.Principal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.ModelAndView;

@Page
class InboxPage {

    private final Inbox inbox;

    InboxPage(Inbox inbox) {
        this.inbox = inbox;
    }

    @GetMapping("/inbox")
    ModelAndView show(Principal user, @Valid Paging paging) {
        return new ModelAndView("inbox", "listing", inbox.list(user.getName(), paging));
    }
}
