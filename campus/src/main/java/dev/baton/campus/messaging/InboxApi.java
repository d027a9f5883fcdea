package dev.baton.campus.messaging;

import org.springframework.web.bind.annotation.GetMapping;
import dev.baton.campus.common.Listing;
import io.swagger.v3.oas.annotations.Operation;
import dev.baton.campus.common.Paging;
import org.springdoc.core.annotations.ParameterObject;
import java.security.Principal;
import org.springframework.web.bind.annotation.RestController;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
@RestController
@Tag(name = "Inbox")
class InboxApi {

    private final Inbox inbox;

    InboxApi(Inbox inbox) {
        this.inbox = inbox;
    }

    @Operation(summary = "List your notifications")
    @GetMapping("/api/inbox")
    Listing<InboxEntry.InboxView> list(Principal user, @ParameterObject @Valid Paging paging) {
        return inbox.list(user.getName(), paging);
    }
}
