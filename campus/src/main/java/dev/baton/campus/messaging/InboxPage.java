package dev.baton.campus.messaging;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.ModelAndView;
import dev.baton.campus.common.Page;
import dev.baton.campus.common.Paging;
import java.security.Principal;
import jakarta.validation.Valid;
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
