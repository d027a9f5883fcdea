package dev.baton.campus.messaging;

import dev.baton.campus.common.Listing;
import dev.baton.campus.common.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.security.Principal;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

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
