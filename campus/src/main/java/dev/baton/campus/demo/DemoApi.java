package dev.baton.campus.demo;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.context.annotation.Profile;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Profile("demo")
@Tag(name = "Demo")
class DemoApi {

    private final DemoUsers users;

    DemoApi(DemoUsers users) {
        this.users = users;
    }

    @Operation(summary = "Get a token for junior-N, senior-N, member-N, admin or gateway")
    @PostMapping(path = "/demo/tokens/{user}", produces = MediaType.TEXT_PLAIN_VALUE)
    String token(@PathVariable String user) {
        return users.signIn(user).getTokenValue();
    }
}
